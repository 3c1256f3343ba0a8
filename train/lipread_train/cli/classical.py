"""`lipread-train classical`, and the training behind `fit --preset classical`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from lipread.cli import common
from lipread.cli.read import show_result
from lipread.common.errors import LipreadError, WrongCallError
from lipread.common.words import printable
from lipread.reader import LipReader
from lipread.recognise.reading import Reading
from lipread.segment.clip import Timing
from lipread_train.data.splits import Split
from lipread_train.training.recipe import changed

CLASSICAL_PRESETS = {"classical": {}, "classical-mended": {"mended": True}}


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--model",
    "folder",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="What `fit --preset classical` wrote.",
)
@click.option("--start", type=float, metavar="S", help="Where the utterance starts, in seconds.")
@click.option("--end", type=float, metavar="S", help="Where it ends, in seconds.")
@common.fps_option
@common.mouth_option
@common.json_option
def classical(
    files: Sequence[str],
    folder: Path,
    start: float | None,
    end: float | None,
    fps: float | None,
    mouth: bool,
    as_json: bool,
) -> None:
    """Read each video file with a classical model, a baseline that is often wrong."""
    from lipread_train.papers.classical.model import ClassicalModel

    timing, model, reader = Timing(start, end, fps), ClassicalModel.from_folder(folder), LipReader()
    failed = False
    for file in files:
        result: Reading | LipreadError
        try:
            result = model.read_file(Path(file), timing, mouth, reader)
        except LipreadError as error:
            result, failed = error, True
        show_result(file, result, as_json=as_json, named=len(files) > 1)
    if failed:
        raise SystemExit(1)


def fit_classical(split: Split, out: Path, changes: dict[str, Any], *, mouth: bool) -> None:
    from lipread_train.evaluation import Score
    from lipread_train.papers.classical.clips import trace_samples
    from lipread_train.papers.classical.model import ClassicalModel, check_replaceable
    from lipread_train.papers.classical.network import Settings

    try:
        settings = changed(Settings(), changes)
    except ValueError as error:
        raise WrongCallError(f"bad setting: {error}") from error
    check_replaceable(out)
    samples = [*split.train, *split.test]
    traces = trace_samples(samples, mouth=mouth, mended=settings.mended)
    if missed := len(samples) - len(traces):
        click.echo(f"The classical reader finds no mouth in {missed} clips.", err=True)
    model = ClassicalModel.from_samples(split.train, traces, settings)
    model.write(out)
    click.echo(printable(f"Wrote {out}. `lipread-train classical` reads video with it."))
    said = [sample.clip.word for sample in split.test]
    score = Score.from_readings(model.read_samples(split.test, traces), said)
    click.echo(f"Accuracy: {score.accuracy}\n  answered with a word's code: {score.answered}")
