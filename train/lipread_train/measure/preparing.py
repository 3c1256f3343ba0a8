"""Measure `prepare` on GRID: its speed against real time, and its memory at ten times the clips.

python -m lipread_train.measure.preparing GRID
"""

import os
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import click

from lipread_train.data.layouts import list_clips

_SENTENCE_S = 3.0
_PREPARE = (sys.executable, "-c", "from lipread_train.cli.main import main; main()", "prepare")
_RSS_UNITS_PER_MB = 1e6 if sys.platform == "darwin" else 1e6 / 1024


@click.command(help=__doc__)
@click.argument("grid", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(grid: Path) -> None:
    videos = list(dict.fromkeys(clip.path for clip in list_clips(grid).clips))
    click.echo(
        "| Cache | Videos | Wall | CPU | Times real time | The same, per core | Largest process |"
    )
    click.echo("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tenth = _link(videos[::10], folder / "tenth")
        click.echo(_row("Empty", tenth, len(videos[::10]), folder / "small"))
        for state in ("Empty", "Full"):
            click.echo(_row(state, grid, len(videos), folder / "large"))


def _link(videos: Sequence[Path], folder: Path) -> Path:
    folder.mkdir()
    for video in videos:
        for path in (video, video.with_suffix(".align")):
            (folder / path.name).symlink_to(path.absolute())
    return folder


def _row(state: str, data: Path, count: int, cache: Path) -> str:
    """The whole command, from its start to the contact sheet, with its workers."""
    command = [*_PREPARE, str(data), "--cache", str(cache)]
    silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    started = time.perf_counter()
    process = os.posix_spawn(sys.executable, command, os.environ, file_actions=silence)
    _, status, usage = os.wait4(process, 0)
    if status:
        raise click.ClickException("prepare failed")
    wall_s, cpu_s = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    video_s = count * _SENTENCE_S
    return (
        f"| {state} | {count} | {wall_s:.1f} s | {cpu_s:.1f} s | {video_s / wall_s:.0f} "
        f"| {video_s / cpu_s:.0f} | {usage.ru_maxrss / _RSS_UNITS_PER_MB:.0f} MB |"
    )


if __name__ == "__main__":
    main()
