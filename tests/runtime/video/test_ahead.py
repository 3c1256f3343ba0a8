import itertools
import threading

import pytest

from lipread import LipreadError
from lipread.video.ahead import decoded_ahead
from lipread.video.frames import Frame


def test_the_frames_before_an_error_come_first():
    def damaged():
        yield from (Frame(time_s, None) for time_s in range(9))
        raise LipreadError("cut off")

    frames = decoded_ahead(damaged())
    assert [next(frames).time_s for _ in range(9)] == list(range(9))
    with pytest.raises(LipreadError, match="cut off"):
        next(frames)


def test_it_stays_a_few_frames_ahead_and_leaves_no_thread():
    times_s, threads = itertools.count(), threading.active_count()
    frames = decoded_ahead(Frame(time_s, None) for time_s in times_s)
    next(frames)
    frames.close()
    assert next(times_s) <= 5
    assert threading.active_count() <= threads
