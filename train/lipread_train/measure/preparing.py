"""Measure `prepare` on GRID: its speed against real time, and its memory at ten times the clips.

python -m lipread_train.measure.preparing GRID
"""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from lipread_train.data.layouts import list_clips
from lipread_train.measure.tables import print_table
from lipread_train.measure.timer import run_process

_SENTENCE_S = 3.0
_PREPARE = (sys.executable, "-c", "from lipread_train.cli.main import main; main()", "prepare")


@click.command(help=__doc__)
@click.argument("grid", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(grid: Path) -> None:
    videos = list(dict.fromkeys(clip.path for clip in list_clips(grid).clips))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        runs = [
            ("Empty", _link(videos[::10], folder / "tenth"), len(videos[::10]), folder / "small"),
            *((state, grid, len(videos), folder / "large") for state in ("Empty", "Full")),
        ]
        head = ("Cache", "Videos", "Wall", "CPU", "Times real time", "Per core", "Largest process")
        print_table(head, (_row(*run) for run in runs))


def _link(videos: Sequence[Path], folder: Path) -> Path:
    folder.mkdir()
    for video in videos:
        for path in (video, video.with_suffix(".align")):
            (folder / path.name).symlink_to(path.absolute())
    return folder


def _row(state: str, data: Path, count: int, cache: Path) -> tuple[object, ...]:
    """The whole command, from its start to the contact sheet, with its workers."""
    run = run_process(*_PREPARE, data, "--cache", cache)
    spent_s = run.wall_s, run.cpu_s
    speeds = (f"{count * _SENTENCE_S / time_s:.0f}" for time_s in spent_s)
    return state, count, *(f"{s:.1f} s" for s in spent_s), *speeds, f"{run.peak_mb:.0f} MB"


if __name__ == "__main__":
    main()
