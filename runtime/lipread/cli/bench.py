"""`lipread bench`."""

import platform
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import click

from lipread.cli import common
from lipread.cli.timing import peak_memory_mb, time_listening, time_reading
from lipread.common.tflite import interpreter_name
from lipread.drawn import DIGITS, Speaker
from lipread.pipeline import STAGES
from lipread.reader import LipReader
from lipread.segment.clip import Timing
from lipread.video.frames import Frame

_FPS = 25
_REPEATS = 5
_EMPTY_ROOM_S = 20
_MOST_LOAD = 0.7
"""Of one core. Capture and the outputs need some of it too."""


@click.command()
@common.model_option
@common.profile_option
@common.json_option
def bench(model: Path | None, profile: str | None, as_json: bool) -> None:
    """Measure speed and memory on this device. It needs no camera and no data."""
    reader = LipReader(model, profile)
    figures = {"machine": platform.machine(), "interpreter": interpreter_name()}
    figures |= _reading_figures(reader) | _listening_figures(reader)
    _show(figures | {"peak_memory_mb": peak_memory_mb()}, as_json=as_json)


def _reading_figures(reader: LipReader) -> dict[str, Any]:
    take = Speaker().say("five", rest_s=0.3)
    with tempfile.TemporaryDirectory(prefix="lipread-") as folder:
        clip = take.write(Path(folder) / "clip.mp4", _FPS)
        _warm_up, *runs = (time_reading(reader, clip, Timing()) for _ in range(1 + _REPEATS))
    stages_ms = {stage: 1000 * median(run.stages_s[stage] for run in runs) for stage in STAGES}
    return {"clip_s": take.duration_s, "stages_ms": stages_ms}


def _listening_figures(reader: LipReader) -> dict[str, Any]:
    live = time_listening(reader, Speaker().say(*DIGITS[:6], rest_s=1.2).frames(_FPS))
    nobody = next(Speaker(centre=-1 - 1j).say().frames()).image
    room = (Frame(index / _FPS, nobody) for index in range(_EMPTY_ROOM_S * _FPS))
    empty = time_listening(reader, room)
    return {
        "load": live.busy_s / live.video_s,
        "empty_room_load": empty.busy_s / empty.video_s,
        "sustainable_fps": live.frames / live.busy_s,
        "pause_ms": 1000 * median(live.waits_s),
        "computing_ms": 1000 * median(live.computing_s),
        "live_fits": live.busy_s / live.video_s <= _MOST_LOAD,
    }


def _show(figures: dict[str, Any], *, as_json: bool) -> None:
    if as_json:
        common.echo_json(figures)
        return
    click.echo("{machine}, {interpreter}; a drawn speaker at 640x480, 25 fps".format_map(figures))
    click.echo(f"\nReading a {figures['clip_s']:.1f} s clip")
    for stage, spent_ms in figures["stages_ms"].items():
        click.echo(f"  {stage:22}{spent_ms:.1f} ms")
    click.echo(
        "\nListening, capture aside\n"
        "  load                  {load:.1%} of one core; {empty_room_load:.1%} on an empty room\n"
        "  sustainable rate      {sustainable_fps:.0f} fps\n"
        "  delay after a word    {pause_ms:.0f} ms to be sure of the pause, "
        "then {computing_ms:.1f} ms of computing\n".format_map(figures)
    )
    if figures["peak_memory_mb"]:
        click.echo(f"Peak memory: {figures['peak_memory_mb']:.0f} MB")
    click.echo(
        "Live use fits."
        if figures["live_fits"]
        else "Live use does not fit at 25 fps, so frames would be dropped. Stop other programs."
    )
