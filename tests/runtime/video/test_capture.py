import contextlib
import itertools
import threading
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.common.errors import LipreadError
from lipread.video import capture
from lipread.video.cameras import Shot
from lipread.video.capture import Clock, LiveSource, NoSignal
from lipread.video.frames import Frame
from tests.runtime.conversation.support import IMAGE, eventually


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(capture, "_RETRY_S", 0.05)
    monkeypatch.setattr(capture, "_REMINDER_S", 0.01)


@contextlib.contextmanager
def opened(connect, **options):
    with contextlib.closing(LiveSource(connect, **options)) as source:
        source.open()
        yield source


def shots(count, fps=25):
    yield from (Shot(IMAGE, 500 + index / fps) for index in range(count))


def unplugged():
    raise LipreadError("no camera")
    yield


def in_turn(*connections):
    remaining = iter(connections)
    return lambda: next(remaining, None) or unplugged()


def frames_before_silence(source):
    return list(itertools.takewhile(lambda event: isinstance(event, Frame), source.events()))


def test_capture_runs_ahead_of_a_stalled_reader_and_counts_what_it_drops():
    with opened(in_turn(shots(1000))) as source:
        eventually(lambda: source.dropped >= 700)
        frames = frames_before_silence(source)
    assert len(frames) <= 300
    assert len(frames) + source.dropped == 1000
    assert frames[-1].time_s == pytest.approx(999 / 25)


def test_frames_that_have_waited_too_long_are_dropped(monkeypatch):
    monkeypatch.setattr(capture, "_MAX_QUEUED_S", 0.05)

    def slow():
        yield Shot(IMAGE, 0)
        time.sleep(0.1)
        yield Shot(IMAGE, 1)

    with opened(in_turn(slow())) as source:
        eventually(lambda: source.dropped)
        assert [frame.time_s for frame in frames_before_silence(source)] == [1]


def test_60_fps_is_read_at_30_and_nothing_counts_as_dropped():
    with opened(in_turn(shots(60, fps=60))) as source:
        assert len(frames_before_silence(source)) == 30
        assert source.dropped == 0


def test_an_unplugged_camera_is_retried_and_time_keeps_rising(caplog):
    with opened(in_turn(shots(3), unplugged(), unplugged(), shots(3))) as source:
        times_s = [frame.time_s for frame in itertools.islice(source, 6)]
    assert times_s == sorted(set(times_s))
    assert times_s[3] - times_s[2] >= 0.15
    assert caplog.text.count("No video") == 1


def test_a_camera_that_is_absent_at_the_start_is_an_error_unless_waited_for():
    with pytest.raises(LipreadError, match="no camera"), opened(unplugged):
        pass
    with opened(unplugged, wait=True) as source:
        assert next(source.events()) == NoSignal("no camera")
    with opened(in_turn(unplugged(), shots(1)), wait=True) as source:
        assert next(iter(source)).time_s == 0


def test_a_driver_that_hangs_is_reported(monkeypatch):
    monkeypatch.setattr(capture, "_STALL_S", 0.05)
    released = threading.Event()

    def hanging():
        yield from shots(1)
        released.wait()

    with opened(hanging) as source:
        _, silence = itertools.islice(source.events(), 2)
        released.set()
    assert "stopped delivering" in silence.reason


def test_a_dead_capture_thread_is_an_error():
    def dying():
        yield from shots(2)
        raise MemoryError

    with opened(dying) as source, pytest.raises(LipreadError, match="capture has died"):
        list(source)


def test_closing_releases_the_camera():
    released = threading.Event()

    def endless():
        try:
            yield from shots(10**9)
        finally:
            released.set()

    with opened(endless):
        pass
    assert released.is_set()


def test_a_recording_drops_nothing_and_ends():
    with opened(lambda: shots(1000), is_recording=lambda: True) as source:
        time.sleep(0.1)
        assert len(list(source)) == 1000
        assert not source.live


@given(st.lists(st.tuples(st.none() | st.floats(), st.floats(0.001, 1))))
def test_the_clock_rises_whatever_the_stamps(ticks):
    clock = Clock()
    arrivals_s = itertools.accumulate(step_s for _, step_s in ticks)
    times_s = [clock.tick(stamp, at) for (stamp, _), at in zip(ticks, arrivals_s, strict=True)]
    assert times_s == sorted(times_s)
    assert all(0 <= time_s < 10 * len(ticks) for time_s in times_s)


@pytest.mark.parametrize(
    ("fps", "stamps_s", "expected_s"),
    [(None, [7, 7.04], 0.04), (None, [0, 0], 0.3), (None, [None, None], 0.3), (10, [7, 8], 0.1)],
)
def test_the_clock_trusts_fps_then_stamps_then_arrival(fps, stamps_s, expected_s):
    clock = Clock(fps)
    clock.tick(stamps_s[0], 100)
    assert clock.tick(stamps_s[1], 100.3) == pytest.approx(expected_s)
