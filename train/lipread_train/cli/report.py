"""`lipread-train report`."""

from pathlib import Path

import click

from lipread.cli.common import echo_json, json_option, model_option, mouth_option
from lipread.common.errors import LipreadError, WrongCallError
from lipread.common.words import printable
from lipread.recognise.words.bundle import Bundle
from lipread_train.cli.prepare import cache_option, data_argument
from lipread_train.data.prepare import prepare_data

crops_option = click.option(
    "--crops",
    is_flag=True,
    help="Show the misread clips' mouths in report.html. Only for a report that stays local.",
)


@click.command()
@data_argument
@model_option
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    metavar="DIR",
    help="Where to write report.html and report.json. Default: the current folder.",
)
@mouth_option
@click.option(
    "--max-drop",
    type=float,
    metavar="POINTS",
    help="Exit with 1 if int8's accuracy is more than this far below float's.",
)
@click.option(
    "--other-python",
    metavar="PYTHON",
    help="A Python with lipread and the other TFLite interpreter, to try each file on. "
    "Default: $LIPREAD_OTHER_PYTHON.",
)
@crops_option
@cache_option
@json_option
def report(
    data: Path,
    model: Path | None,
    out: Path,
    mouth: bool,
    max_drop: float | None,
    other_python: str | None,
    crops: bool,
    cache: Path | None,
    as_json: bool,
) -> None:
    """Measure a bundle for the device, on the clips in DATA that it has not learnt from."""
    from lipread_train.report.build import PAGE_FILE, summary, write_report
    from lipread_train.report.verdict import DEFAULT_MAX_DROP

    allowed = DEFAULT_MAX_DROP if max_drop is None else max_drop
    if not 0 <= allowed <= 100:
        raise WrongCallError("--max-drop must be from 0 to 100 points")
    bundle = Bundle.from_folder(model)
    prepared = prepare_data(data, mouth=mouth, cache=cache)
    samples = prepared.samples + prepared.negatives
    written = write_report(
        bundle, samples, out, mouth=mouth, max_drop=allowed, other_python=other_python, crops=crops
    )
    if as_json:
        echo_json(written)
    else:
        click.echo(summary(written))
        click.echo(printable(f"The report is {out / PAGE_FILE}."))
    if max_drop is not None:
        _check_drop(written["verdict"]["drop_points"], max_drop)


def _check_drop(drop: float | None, max_drop: float) -> None:
    if drop is None:
        raise LipreadError("no clip is left to test on, so --max-drop cannot be checked")
    if drop > max_drop:
        raise LipreadError(f"int8 costs {drop:.1f} points, more than --max-drop {max_drop:g}")
