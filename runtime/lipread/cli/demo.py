"""`lipread demo`."""

import tempfile
from pathlib import Path

import click

from lipread.cli import common
from lipread.cli.timing import time_reading
from lipread.common.errors import LipreadError
from lipread.common.words import printable
from lipread.drawn import Speaker
from lipread.pipeline import STAGES
from lipread.reader import LipReader
from lipread.segment.clip import Timing

_SPEAKER = Speaker(seed=0, size=0.42)
_TAUGHT, _UNTAUGHT, _TAKES = ("yes", "no", "water", "help"), "banana", 3
_SAID = ("water", "no", _UNTAUGHT, "help", "yes")
_HELD_OUT = (
    ("s1/bbir8p.mp4", "eight", 1.37, 1.48),
    ("s2/bbaf2s.mp4", "two", 1.26, 1.51),
    ("s3/bbaz2n.mp4", "two", 1.4, 1.74),
    ("s4/bbal3n.mp4", "three", 1.28, 1.62),
    ("s5/bbaf1a.mp4", "one", 1.56, 1.79),
)
"""The first held-out sentence of five GRID speakers: its digit, and when that is said."""


@click.command()
@click.argument("video", required=False, type=click.Path(path_type=Path))
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Also read a few real digits from DIR/grid, if it is there.",
)
@common.model_option
def demo(video: Path | None, data: Path | None, model: Path | None) -> None:
    """See it work on a drawn speaker, or on your own VIDEO of a digit."""
    reader = LipReader(model)
    if video:
        _show_table_head("Your video")
        _read(reader, video, "?", Timing())
        return
    click.echo("The speaker is drawn in code. The pipeline is real, but this is no accuracy claim.")
    with tempfile.TemporaryDirectory(prefix="lipread-demo-") as folder:
        _teach_and_listen(model, Path(folder))
    if data:
        _read_real_digits(reader, data / "grid")
    click.echo("\nNext: lipread read VIDEO, or lipread teach --profile me yes no water help")


def _show_table_head(title: str) -> None:
    click.secho(f"\n{title}", bold=True)
    click.echo(f"  {'said':8}{'read':34}frames" + "".join(f"{stage:>10}" for stage in STAGES))


def _read(reader: LipReader, path: Path, said: str, timing: Timing) -> None:
    try:
        timed = time_reading(reader, path, timing)
    except LipreadError as error:
        raise LipreadError(printable(f"{path}: {error}")) from error
    times = "".join(f"{1000 * spent_s:7.1f} ms" for spent_s in timed.stages_s.values())
    click.echo(f"  {said:8}{printable(str(timed.reading)):34}{timed.frames:6}{times}")


def _read_real_digits(reader: LipReader, grid: Path) -> None:
    if present := [clip for clip in _HELD_OUT if (grid / clip[0]).is_file()]:
        _show_table_head(
            "Real digits from GRID sentences that the shipped model was not trained on"
        )
    for name, word, start_s, end_s in present:
        _read(reader, grid / name, word, Timing(start_s, end_s))


def _teach_and_listen(model: Path | None, folder: Path) -> None:
    click.secho(f"\nTeaching the drawn speaker's words, {_TAKES} takes each", bold=True)
    reader = LipReader(model, folder / "profile", create=True)
    for word in _TAUGHT:
        for take in range(_TAKES):
            reader.teach(word, _SPEAKER.say(word, take=take).write(folder / "take.mp4"))
    for checked in reader.check().words:
        click.echo(f"  {checked.word:8}{checked.verdict}: {checked.right} of {checked.takes} right")

    _show_table_head("Reading new takes from files")
    for word in _TAUGHT[:2]:
        _read(reader, _SPEAKER.say(word, take=_TAKES).write(folder / "take.mp4"), word, Timing())

    click.secho(f"\nListening to new takes; {_UNTAUGHT!r} was not taught", bold=True)
    click.echo(f"  {'at':8}{'said':8}read")
    stream = _SPEAKER.say(*_SAID, rest_s=1.2)
    for reading in reader.listen(stream.write(folder / "stream.mp4")):
        start_s = reading.start or 0.0
        said = min(stream.spans, key=lambda span: abs(span.start_s - start_s))
        click.echo(f"  {f'{start_s:.1f} s':8}{said.word:8}{reading}")
