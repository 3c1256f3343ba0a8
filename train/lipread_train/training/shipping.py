"""Train the shipped model, and the fold models that measure it and set its thresholds."""

import dataclasses
import shutil
from collections.abc import Sequence
from pathlib import Path

import click

from lipread.recognise.words.bundle import DESCRIPTION_FILE, Bundle
from lipread_convert.backend import tf
from lipread_train.data.prepare import prepare_data
from lipread_train.data.samples import Sample
from lipread_train.data.splits import split_samples
from lipread_train.training.bundling import replacing
from lipread_train.training.fitting import fit_bundle
from lipread_train.training.folds import FOLDS, WITHHELD_WORDS, Trials
from lipread_train.training.recipe import Recipe

RECIPE = Recipe(epochs=40, weight_decay=0.1, speaker_balance=0.3)
_SHIPPED = "shipped"
_STAGES = (_SHIPPED, *FOLDS)


def train_stage(stage: str, samples: Sequence[Sample], work: Path) -> None:
    fit_bundle(
        split_samples(samples, hold_out=FOLDS.get(stage, ())),
        dataclasses.replace(RECIPE, withheld_words=WITHHELD_WORDS if stage in FOLDS else ()),
        work / stage,
        source={"name": "GRID (Cooke, Barker, Cunningham and Shao, 2006)", "mouth": False},
    )


def train_on_one_thread() -> None:
    """One thread sums in one order, so the seed decides the weights. Run stages side by side."""
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)


def ship(samples: Sequence[Sample], work: Path, out: Path) -> None:
    thresholds = Trials.from_folds(work, samples).best_thresholds()
    trained = Bundle.from_folder(work / _SHIPPED)
    with replacing(out) as draft:
        shutil.copytree(trained.folder, draft, dirs_exist_ok=True)
        dataclasses.replace(trained, folder=draft, thresholds=thresholds).write()


@click.command(help=__doc__)
@click.argument("grid", type=click.Path(exists=True, path_type=Path))
@click.option("--work", required=True, type=click.Path(path_type=Path), help="For each stage.")
@click.option("--out", type=click.Path(path_type=Path), help="For the shipped bundle.")
@click.option("--stage", "stages", multiple=True, type=click.Choice(_STAGES), help="Only these.")
def main(grid: Path, work: Path, out: Path | None, stages: Sequence[str]) -> None:
    train_on_one_thread()
    samples = prepare_data(grid).samples
    for stage in stages or _STAGES:
        if not (work / stage / DESCRIPTION_FILE).exists():
            click.echo(f"Stage {stage}", err=True)
            train_stage(stage, samples, work)
    if out:
        ship(samples, work, out)


if __name__ == "__main__":
    main()
