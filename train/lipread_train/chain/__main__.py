"""Give a GRID bundle its chain network: `python -m lipread_train.chain DATA BUNDLE --work DIR`.

One network learns s1. Each stage goes on from it with the other speakers, less a fold's own. A run
that is stopped goes on where it was.
"""

import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import click

from lipread.recognise.words.bundle import CHAIN_FILE, DESCRIPTION_FILE, Bundle, Chain
from lipread.recognise.words.confidence import Say, Thresholds
from lipread.recognise.words.network import WordNetwork
from lipread.segment.utterance import Utterance
from lipread_train.chain.batches import Batches
from lipread_train.chain.folds import CHAIN_FOLDS, UNSEEN_TALKERS
from lipread_train.chain.places import Places
from lipread_train.chain.training import WEIGHTS_FILE, quantised, train
from lipread_train.chain.weighing import Opinions
from lipread_train.data.prepare import prepare_data
from lipread_train.data.sentences import (
    GridSentence,
    JavaneseSentence,
    grid_sentences,
    javanese_sentences,
)
from lipread_train.data.splits import split_samples
from lipread_train.matching.trials import takes_of
from lipread_train.measure.folds import DEVELOPMENT_SPEAKERS
from lipread_train.training import shipping
from lipread_train.training.fitting import fit_bundle
from lipread_train.training.recipe import Augmentation, Recipe

_CHANGES = Augmentation(time_mask=0.1, salt_and_pepper=0.0)
_BASE = Recipe(augmentation=replace(_CHANGES, gentle_finish=0.0), batch_size=14, weight_decay=0.1)
_FOLD = replace(
    _BASE, augmentation=_CHANGES, epochs=7, learning_rate=4e-3, speaker_balance=0.6, seed=1
)
_SHIPPED = replace(_FOLD, epochs=16, speaker_balance=0.4)
_FOLD_WORDS = replace(shipping.RECIPE, epochs=1, steps_per_epoch=1200)
"""A short run reads strangers about as well as a long one."""


def train_chains(
    grid: Sequence[GridSentence], javanese: Sequence[JavaneseSentence], work: Path, seed: int
) -> None:
    places = Places(grid, javanese)
    talk = [sentence for sentence in javanese if sentence.speaker not in UNSEEN_TALKERS]
    strangers = [speaker for speakers in CHAIN_FOLDS.values() for speaker in speakers]
    stages: dict[str, tuple[Recipe, Sequence[str]]] = {
        "base": (_BASE, strangers),
        "shipped": (_SHIPPED, ()),
        **{name: (_FOLD, speakers) for name, speakers in CHAIN_FOLDS.items()},
    }
    for name, (recipe, held_out) in stages.items():
        folder, recipe = work / "chains" / name, replace(recipe, seed=recipe.seed + seed)
        if not (folder / CHAIN_FILE).exists():
            click.echo(f"Stage {name}", err=True)
            own = [s for s in grid if s.side == "train" and s.speaker not in held_out]
            batches = Batches(own, talk, places, recipe)
            start = None if name == "base" else folder.with_name("base")
            (folder / CHAIN_FILE).write_bytes(
                quantised(train(batches, recipe, folder, start), batches)
            )


def train_fold_words(grid: Path, work: Path, seed: int) -> None:
    """The word network's own fold models lack ten words, which sentences need."""
    for name, speakers in CHAIN_FOLDS.items():
        if not (work / name / DESCRIPTION_FILE).exists():
            split = split_samples(prepare_data(grid).samples, hold_out=speakers)
            fit_bundle(split, replace(_FOLD_WORDS, seed=seed), work / name)


def attach(grid: Sequence[GridSentence], talk: Sequence[Utterance], work: Path, out: Path) -> None:
    """To the bundle `out` and to each fold's, all with the settings that suit the folds."""
    places = Places(grid, []).of_words

    def joined(stage: str, folder: Path, say: Say, thresholds: Thresholds) -> Bundle:
        bundle = Bundle.from_folder(folder)
        network = (work / "chains" / stage / CHAIN_FILE).read_bytes()
        recipes = {
            "base": asdict(_BASE),
            "then": asdict(_FOLD if stage in CHAIN_FOLDS else _SHIPPED),
        }
        counts = [places[word] for word in bundle.words]
        return replace(bundle, chain=Chain(counts, say, thresholds, network, recipes))

    folds = [
        (
            WordNetwork(joined(name, work / name, Say(1, 1), Thresholds())),
            [sentence for sentence in grid if sentence.speaker in speakers],
        )
        for name, speakers in CHAIN_FOLDS.items()
    ]
    settings = Opinions.from_folds(folds, talk).best_settings()
    for stage, folder in ({name: work / name for name in CHAIN_FOLDS} | {"shipped": out}).items():
        joined(stage, folder, *settings).write()
    shutil.copyfile(work / "chains" / "shipped" / WEIGHTS_FILE, out / WEIGHTS_FILE)


def development_talk(data: Path) -> list[Utterance]:
    speakers = [one for one in sorted(data.glob("miracl/*")) if one.name in DEVELOPMENT_SPEAKERS]
    return [take.utterance for speaker in speakers for take in takes_of(speaker, mouth=True)]


_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.argument("data", type=_FOLDER)
@click.argument("bundle", type=_FOLDER)
@click.option("--work", type=Path, required=True, help="For each stage, and the folds' bundles.")
@click.option("--seed", type=click.IntRange(0), default=0)
def main(data: Path, bundle: Path, work: Path, seed: int) -> None:
    shipping.train_on_one_thread()
    grid = grid_sentences(data / "grid")
    train_chains(grid, javanese_sentences(data / "javanese"), work, seed)
    train_fold_words(data / "grid", work, seed)
    attach(grid, development_talk(data), work, bundle)


if __name__ == "__main__":
    main()
