"""Train the shipped model, and the fold models that measure it and set its thresholds.

All start from one network trained on s1, who is in every fold's training set anyway.
"""

import dataclasses
import shutil
from collections.abc import Sequence
from pathlib import Path

import click
import tensorflow as tf

from lipread.words.bundle import DESCRIPTION_FILE, Bundle
from lipread_train.data.prepare import prepare_data
from lipread_train.data.samples import Sample
from lipread_train.data.splits import split_samples
from lipread_train.protocols.folds import FOLDS, MAIN_SPEAKER, WITHHELD_WORDS, Trials
from lipread_train.report import write_report
from lipread_train.training.bundling import replacing
from lipread_train.training.fitting import fit_bundle
from lipread_train.training.recipe import Recipe

_FIRST, _SHIPPED = "first", "shipped"
_STAGES = (_FIRST, _SHIPPED, *FOLDS)
_FIRST_RECIPE = Recipe(epochs=30)
_SECOND_RECIPE = Recipe(epochs=12, learning_rate=0.005, speaker_balance=0.55)


def train_stage(stage: str, samples: Sequence[Sample], work: Path) -> None:
    recipe = _FIRST_RECIPE if stage == _FIRST else _SECOND_RECIPE
    if stage != _SHIPPED:
        recipe = dataclasses.replace(recipe, withheld_words=WITHHELD_WORDS)
    if stage == _FIRST:
        samples = [sample for sample in samples if sample.clip.speaker == MAIN_SPEAKER]
    fit_bundle(
        split_samples(samples, hold_out=FOLDS.get(stage, ())),
        recipe,
        work / stage,
        base=None if stage == _FIRST else Bundle.from_folder(work / _FIRST),
        source={"name": "GRID (Cooke, Barker, Cunningham and Shao, 2006)", "mouth": False},
    )


def ship(samples: Sequence[Sample], work: Path, out: Path) -> None:
    thresholds = Trials.from_folds(work, samples).best_thresholds()
    trained = Bundle.from_folder(work / _SHIPPED)
    with replacing(out) as draft:
        shutil.copytree(trained.folder, draft, dirs_exist_ok=True)
        dataclasses.replace(trained, folder=draft, thresholds=thresholds).write()
    write_report(Bundle.from_folder(out), samples, out, mouth=False)


@click.command(help=__doc__)
@click.argument("grid", type=click.Path(exists=True, path_type=Path))
@click.option("--work", required=True, type=click.Path(path_type=Path), help="For each stage.")
@click.option("--out", type=click.Path(path_type=Path), help="For the shipped bundle.")
@click.option("--stage", "stages", multiple=True, type=click.Choice(_STAGES), help="Only these.")
def main(grid: Path, work: Path, out: Path | None, stages: Sequence[str]) -> None:
    # One thread sums in one order, so the seed decides the weights. Run stages side by side.
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    samples = prepare_data(grid).samples
    for stage in stages or _STAGES:
        if not (work / stage / DESCRIPTION_FILE).exists():
            click.echo(f"Stage {stage}", err=True)
            train_stage(stage, samples, work)
    if out:
        ship(samples, work, out)


if __name__ == "__main__":
    main()
