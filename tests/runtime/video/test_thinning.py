import functools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.drawn import Speaker
from lipread.video.files import read_frames
from lipread.video.frames import Frame
from lipread.video.thinning import Thinning
from lipread.video.writing import write_video

SIZE_WH = (160, 120)


@functools.cache
def pictures(fps, noise=2.0):
    take = Speaker(1, size=0.6).say("one", "two", rest_s=1)
    return [frame.image for frame in take.frames(fps, SIZE_WH, noise=noise)]


def sent_as(fps, real_fps):
    real = pictures(real_fps)
    return [real[index * real_fps // fps] for index in range(len(real) * fps // real_fps)]


def kept(images, fps):
    return list(filter(Thinning().keeps, (Frame(i / fps, each) for i, each in enumerate(images))))


@pytest.mark.parametrize(("real_fps", "fps"), [(3, 30), (10, 30), (12, 25), (25, 30), (25, 120)])
def test_each_real_picture_is_kept_once_when_it_first_shows(real_fps, fps):
    late = [frame for frame in kept(sent_as(fps, real_fps), fps) if frame.time_s >= 1]
    assert [id(frame.image) for frame in late] == list(map(id, pictures(real_fps)[real_fps:]))
    delays_s = [frame.time_s - 1 - index / real_fps for index, frame in enumerate(late)]
    assert max(delays_s) < 1 / fps


@pytest.mark.parametrize("noise", [0, 2])
@pytest.mark.parametrize("fps", [15, 30])
def test_clean_video_keeps_every_frame_however_still_and_compressed(tmp_path, fps, noise):
    images = pictures(fps, noise) + pictures(fps, noise)[-1:] * fps
    write_video(tmp_path / "a.mp4", images, fps)
    assert len(kept(images, fps)) == len(list(read_frames(tmp_path / "a.mp4"))) == len(images)


def test_time_passes_at_the_real_rate_when_a_jerky_video_stands_still():
    images = sent_as(30, 10)
    gaps_s = np.diff([frame.time_s for frame in kept(images + images[-1:] * 90, 30)])
    assert gaps_s[-25:] == pytest.approx(0.1)


def test_every_frame_is_kept_again_once_the_repeats_end():
    images = sent_as(30, 10) + pictures(30)
    assert np.diff([frame.time_s for frame in kept(images, 30)])[-60:] == pytest.approx(1 / 30)


@given(st.lists(st.integers(1, 20), max_size=30))
def test_no_run_of_repeats_makes_a_gap_that_would_end_a_word(runs):
    images = [image for image, run in zip(pictures(10), runs, strict=False) for _ in range(run)]
    assert all(np.diff([frame.time_s for frame in kept(images, 30)]) < 0.4)
