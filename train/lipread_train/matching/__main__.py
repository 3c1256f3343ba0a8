"""Make the models for taught words: `python -m lipread_train.matching DATA --work DIR --out DIR`.

The judge, the encoder and the decision are each made once for every Javanese fold, and once with
all the speakers. A run that is stopped goes on where it was.
"""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from lipread.recognise.taught.decision import DECISION_FILE
from lipread.recognise.taught.encoder import ENCODER_FILE
from lipread.segment.judge import JUDGE_FILE
from lipread_train.data.sentences import Sentence, grid_sentences, javanese_sentences
from lipread_train.judge.fitting import fit_judge, stage_streams
from lipread_train.matching.deciding import fit_decision
from lipread_train.matching.sounds import Sounds
from lipread_train.matching.training import WEIGHTS_FILE, train_on_both, train_on_grid
from lipread_train.matching.trials import Trial, takes_of, talk_of, trials_of
from lipread_train.measure.folds import (
    DEVELOPMENT_SPEAKERS,
    JAVANESE_FOLDS,
    models_without,
    using_models,
)

_ALL, _GRID_ALONE = "all", "grid"
_HELD_OUT = {**JAVANESE_FOLDS, _ALL: ()}
_TALK = 100


def make_judges(sentences: Sequence[Sentence], work: Path) -> None:
    if missing := [name for name in _HELD_OUT if not (work / name / JUDGE_FILE).exists()]:
        streams = stage_streams(sentences)
        for name in missing:
            fit_judge([one for one in streams if one.speaker not in _HELD_OUT[name]], work / name)


def make_encoders(grid: Sequence[Sentence], javanese: Sequence[Sentence], work: Path) -> None:
    sounds = Sounds([*grid, *javanese])
    if not (work / _GRID_ALONE / ENCODER_FILE).exists():
        train_on_grid(grid, sounds, work / _GRID_ALONE)
    for name, held_out in _HELD_OUT.items():
        if not javanese:
            shutil.copytree(work / _GRID_ALONE, work / name, dirs_exist_ok=True)
        elif not (work / name / ENCODER_FILE).exists():
            seen = [sentence for sentence in javanese if sentence.speaker not in held_out]
            train_on_both(grid, seen, sounds, work / _GRID_ALONE, work / name)


def make_decisions(trials: Sequence[Trial], work: Path) -> None:
    for name, held_out in _HELD_OUT.items():
        fit_decision([trial for trial in trials if trial.speaker not in held_out], work / name)


def all_trials(data: Path, grid: Sequence[Sentence], work: Path) -> Iterator[Trial]:
    """Each speaker is tried with a judge and an encoder that have not seen them."""
    talk = talk_of(grid, _TALK)
    for name in ("javanese", "miracl", "avletters"):
        speakers = {}
        for folder in sorted((data / name).iterdir()):
            if name == "javanese" or folder.name in DEVELOPMENT_SPEAKERS:
                with using_models(work / _ALL), models_without(folder.name, work):
                    speakers[folder.name] = takes_of(folder, mouth=name != "javanese")
        for speaker, own in speakers.items():
            others = [take for other in speakers if other != speaker for take in speakers[other]]
            with using_models(work / _ALL), models_without(speaker, work):
                yield from trials_of(name, own, talk + others[:: len(others) // _TALK])


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--work", type=Path, required=True, help="For checkpoints and the folds' models.")
@click.option("--out", type=Path, required=True, help="For the models that ship.")
@click.option("--grid-alone", is_flag=True, help="The encoder never sees the Javanese sentences.")
def main(data: Path, work: Path, out: Path, grid_alone: bool) -> None:
    grid, javanese = grid_sentences(data / "grid"), javanese_sentences(data / "javanese")
    make_judges([*grid, *javanese], work)
    make_encoders(grid, [] if grid_alone else javanese, work)
    make_decisions(list(all_trials(data, grid, work)), work)
    out.mkdir(exist_ok=True)
    for file in (JUDGE_FILE, ENCODER_FILE, WEIGHTS_FILE, DECISION_FILE):
        shutil.copyfile(work / _ALL / file, out / file)


if __name__ == "__main__":
    main()
