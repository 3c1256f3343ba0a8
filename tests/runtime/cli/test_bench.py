import itertools
import json

import pytest
from click.testing import CliRunner

from lipread import LipReader
from lipread.cli import bench
from lipread.cli.main import main
from lipread.cli.timing import time_listening, time_reading
from lipread.pipeline import STAGES
from lipread.segment.clip import Timing
from tests.runtime.clips import clip_of, take_of


def ticking():
    """A clock that advances by one each time it is read."""
    return itertools.count().__next__


def test_timing_a_reading_changes_nothing_and_charges_each_stage():
    reader = LipReader()
    timed = time_reading(reader, clip_of("five"), Timing(), ticking())
    assert timed.reading == reader.read(clip_of("five"))
    assert list(timed.stages_s.values()) == [timed.frames + 1, timed.frames, 1, 1]


def test_timing_a_stream_leaves_out_the_time_that_frames_take_to_come():
    clock = ticking()
    frames = (frame for frame in take_of("five").frames(size_wh=(320, 240)) if clock() >= 0)
    timed = time_listening(LipReader(), frames, clock)
    assert (timed.busy_s, timed.computing_s) == (2 * timed.frames + 1, [3])
    assert 0.1 < timed.waits_s[0] < 0.6


def test_it_reports_stages_rate_delay_memory_and_a_verdict(capsys):
    result = CliRunner().invoke(main, ["bench", "--json"], catch_exceptions=False)
    figures = json.loads(result.stdout)
    assert tuple(figures["stages_ms"]) == STAGES and min(figures["stages_ms"].values()) > 0
    assert figures["sustainable_fps"] * figures["load"] == pytest.approx(25, rel=0.01)
    assert figures["computing_ms"] > 0 and figures["peak_memory_mb"] > 20

    for fits, verdict in ((True, "Live use fits"), (False, "does not fit")):
        bench._show(figures | {"live_fits": fits}, as_json=False)
        assert verdict in capsys.readouterr().out
