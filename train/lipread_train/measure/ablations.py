"""What each part of the shipped recipe is worth: short runs without it, on unseen speakers.

The same command goes on where it was stopped, and several can share the work with --seed.
"""

import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from lipread.common.numbers import DIGITS
from lipread.recognise.recogniser import ModelRecogniser
from lipread.recognise.words.bundle import DESCRIPTION_FILE, Bundle
from lipread.recognise.words.network import WordNetwork
from lipread_train.data.prepare import prepare_data
from lipread_train.data.samples import Sample
from lipread_train.data.splits import Split, split_samples
from lipread_train.evaluation import Score
from lipread_train.measure.tables import print_table
from lipread_train.papers.presets import PAPER_AUGMENTATION
from lipread_train.training.fitting import fit_bundle
from lipread_train.training.recipe import changed
from lipread_train.training.shipping import RECIPE, train_on_one_thread

_UNSEEN = ("s4", "s5", "s30", "s31", "s33", "s34")
_SHORT = changed(RECIPE, {"epochs": 5})


def _changes(words: set[str]) -> dict[str, dict[str, Any]]:
    return {
        "The whole recipe": {},
        "Only the paper's augmentations": {"augmentation": PAPER_AUGMENTATION},
        "No motion channels": {"preprocessing": {"motion": False}},
        "No mixing in time": {"architecture": {"temporal_blocks": ()}},
        "Trained on the digits alone": {"withheld_words": sorted(words - set(DIGITS))},
        "No loss on sounds": {"phoneme_weight": 0.0},
        "AdamW in place of Muon": {"optimiser": "adamw"},
        "Not folded or evenly lit": {"preprocessing": {"fold": False, "even_light": False}},
    }


def _accuracy(bundle: Bundle, samples: Sequence[Sample], words: Sequence[str]) -> float:
    vocabulary = ModelRecogniser(WordNetwork(bundle), words)
    tested = [sample for sample in samples if sample.clip.word in words]
    readings = [vocabulary.read(sample.utterance()) for sample in tested]
    return Score.from_readings(readings, [sample.clip.word for sample in tested]).accuracy.share


def _cell(shares: Sequence[float]) -> str:
    each = ", ".join(f"{100 * share:.1f}" for share in shares)
    return f"{statistics.mean(shares):.1%} ({each})"


def _trained(split: Split, changes: dict[str, Any], folder: Path) -> Bundle:
    if (folder / DESCRIPTION_FILE).exists():
        return Bundle.from_folder(folder)
    return fit_bundle(Split(split.train, [], []), changed(_SHORT, changes), folder)


def _rows(split: Split, work: Path, seeds: Sequence[int]) -> Iterator[tuple[str, str, str]]:
    for name, changes in _changes({sample.clip.word for sample in split.train}).items():
        bundles = [
            _trained(split, changes | {"seed": seed}, work / f"{name}, seed {seed}")
            for seed in seeds
        ]
        digits = _cell([_accuracy(bundle, split.test, DIGITS) for bundle in bundles])
        words = _cell([_accuracy(bundle, split.test, bundle.words) for bundle in bundles])
        yield name, digits, "" if "withheld_words" in changes else words


@click.command(help=__doc__)
@click.argument("grid", type=click.Path(exists=True, path_type=Path))
@click.option("--work", required=True, type=click.Path(path_type=Path), help="For the models.")
@click.option("--seed", "seeds", multiple=True, type=click.IntRange(0), default=(0, 1))
def main(grid: Path, work: Path, seeds: Sequence[int]) -> None:
    train_on_one_thread()
    split = split_samples(prepare_data(grid).samples, hold_out=_UNSEEN)
    print_table(("Recipe", "Digits", "All 51 words"), _rows(split, work, seeds))


if __name__ == "__main__":
    main()
