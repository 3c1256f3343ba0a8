import itertools

import cv2
import numpy as np
import pytest

from lipread import LipReader, LipreadError
from lipread.drawn import Speaker
from lipread.face.troubles import Trouble, frame_rate
from lipread.pipeline import Dropped
from lipread.segment.clip import Timing
from lipread.video.frames import Frame
from tests.runtime.face.scenes import track

SIZE_WH = (240, 200)
TAKE = Speaker(1, 0.5 + 0.5j, 0.5, sway=0).say("one", "four", rest_s=1.2)


def banded(frame, depth=0.1, bands=3, hz=7):
    rows = np.linspace(0, bands, len(frame.image))[:, None, None]
    gain = 1 - depth + depth * np.sin(2 * np.pi * (rows + hz * frame.time_s))
    return Frame(frame.time_s, (frame.image * gain).astype(np.uint8))


def hunting(frame):
    blur_px = 2.01 - 2 * np.cos(2 * np.pi * 0.7 * frame.time_s)
    return Frame(frame.time_s, cv2.GaussianBlur(frame.image, (0, 0), blur_px))


def masked(frame):
    if frame.time_s < 0.05:  # A face that is drawn and masked is hardly found, but it is kept.
        return frame
    lips = TAKE.face_at(0, SIZE_WH).to_frame(0.38j)
    mask = ((lips.real, lips.imag), (66, 44), 0)
    image = cv2.ellipse(frame.image.copy(), mask, (225, 195, 150), -1)
    x, y = round(lips.real), round(lips.imag)
    image[y - 9 : y + 10 : 9, x - 26 : x + 26] = 160, 140, 105  # Pleats.
    return Frame(frame.time_s, image)


@pytest.mark.parametrize(
    ("fps", "spoil", "trouble"),
    [
        (10, lambda frame: frame, None),
        (5, lambda frame: frame, Trouble.SLOW),
        (15, banded, Trouble.FLICKER),
        (15, lambda frame: banded(frame, bands=0), Trouble.FLICKER),
        (15, hunting, Trouble.BLUR),
        (15, masked, Trouble.COVERED),
    ],
)
def test_a_trouble_is_named_steadily_and_until_it_is_cured(fps, spoil, trouble):
    clean = list(TAKE.frames(fps, SIZE_WH))
    cured = [Frame(clean[-1].time_s + i / 10, clean[-1].image) for i in range(1, 60)]
    named = [mouth.troubles for mouth in track([*map(spoil, clean), *cured])]
    changes = [after for before, after in itertools.pairwise(named) if before != after]
    assert changes == ([(trouble,), ()] if trouble else [])


@pytest.mark.parametrize(("depth", "bands", "hz"), [(0.1, 3, 10), (0.06, 1.4, 4), (0.15, 5, 7)])
def test_rolling_bands_are_taken_out_of_the_crops(depth, bands, hz):
    frames = list(TAKE.frames(25, SIZE_WH))[:50]
    clean, mended = (
        np.array([mouth.crop.mean(axis=1) for mouth in track(each)[5:]])
        for each in (frames, [banded(frame, depth, bands, hz) for frame in frames])
    )
    assert np.diff(np.log(mended / clean), axis=0).std() < depth / 6


@pytest.mark.parametrize("fps", [5, 8])
def test_slow_video_gives_the_reason_and_no_word(fps):
    pipeline, frames = LipReader().pipeline(False), list(TAKE.frames(fps, SIZE_WH))
    results = [result for moment in pipeline.watch(frames) for result in moment.results]
    assert results and all(isinstance(result, Dropped) for result in results)
    assert Trouble.SLOW.reason in [result.reason for result in results]
    with pytest.raises(LipreadError, match="fewer than 10 new pictures"):
        pipeline.read_clip(frames[: len(frames) // 2], Timing())


def test_a_masked_mouth_is_not_said_to_be_still():
    with pytest.raises(LipreadError, match="covered"):
        LipReader().pipeline(False).read_clip(map(masked, TAKE.frames(10, SIZE_WH)), Timing())


def test_the_rate_is_the_usual_one():
    assert frame_rate(np.cumsum([0.12, 0.08] * 4 + [0.12, 0.08, 0.45])) == pytest.approx(10, 0.05)
