import cv2
import numpy as np
import pytest

from lipread import LipReader, LipreadError
from lipread.video.files import read_frames
from tests.runtime.clips import clip_of

GOOD = np.zeros((48, 64, 3), np.uint8)


@pytest.fixture(scope="module")
def reader():
    return LipReader()


@pytest.fixture(scope="module")
def frames():
    return list(read_frames(clip_of("one", "two")))


def pushed(listener, frames, change=lambda image: image):
    readings = [listener.push(change(frame.image), frame.time_s) for frame in frames]
    return list(filter(None, [*readings, listener.flush()]))


def test_pushing_gives_what_listening_gives(reader, frames):
    readings = pushed(reader.listener(), frames)
    assert len(readings) == 2
    assert readings == list(reader.listen(clip_of("one", "two")))


def test_a_reused_buffer_alpha_and_strides_change_nothing(reader, frames):
    buffer = np.empty_like(frames[0].image)
    expected = pushed(reader.listener(), frames)
    for change in (
        lambda image: cv2.copyTo(image, None, buffer),
        lambda image: cv2.cvtColor(image, cv2.COLOR_BGR2BGRA),
        lambda image: image[..., ::-1].copy()[..., ::-1],
    ):
        assert pushed(reader.listener(), frames, change) == expected


@pytest.mark.parametrize("channels", [(), (1,)])
def test_grey_frames(reader, frames, channels):
    def grey(image):
        return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY).reshape(*image.shape[:2], *channels)

    starts = [reading.start for reading in pushed(reader.listener(), frames)]
    readings = pushed(reader.listener(), frames, grey)
    assert [reading.start for reading in readings] == pytest.approx(starts, abs=0.05)


def test_a_new_video_may_follow_a_flush(reader, frames):
    listener = reader.listener()
    assert pushed(listener, frames) == pushed(listener, frames)


def test_unix_time_will_do(reader, frames):
    listener = reader.listener()
    readings = [listener.push(frame.image, np.float64(1.8e9 + frame.time_s)) for frame in frames]
    expected = pushed(reader.listener(), frames)
    assert [r.start - 1.8e9 for r in readings if r] == pytest.approx(
        [r.start for r in expected], abs=0.01
    )


@pytest.mark.parametrize(
    ("image", "time_s", "cause"),
    [
        (None, 9, "numpy array"),
        (GOOD.tolist(), 9, "numpy array"),
        (GOOD.astype(np.float32), 9, "uint8"),
        (GOOD.ravel(), 9, "shape"),
        (GOOD[..., :2], 9, "shape"),
        (GOOD[None], 9, "shape"),
        (GOOD.transpose(2, 0, 1), 9, "shape"),
        (GOOD[:0], 9, "16x16"),
        (np.broadcast_to(np.uint8(0), (9000, 9000)), 9, "8K"),
        (GOOD, float("nan"), "finite"),
        (GOOD, float("inf"), "finite"),
        (GOOD, 10**400, "finite"),
        (GOOD, "9", "finite"),
        (GOOD, None, "finite"),
        (GOOD, 0.1, "went back"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_frame_is_named_and_loses_nothing(reader, image, time_s, cause):
    frames = list(read_frames(clip_of("one", mouth=True)))
    listener = reader.listener(mouth=True)
    for frame in frames[:20]:
        assert listener.push(frame.image, frame.time_s) is None
    with pytest.raises(LipreadError, match=cause):
        listener.push(image, time_s)
    assert pushed(listener, frames[20:]) == pushed(reader.listener(mouth=True), frames) != []


def test_milliseconds_are_noticed(reader):
    listener = reader.listener()
    with pytest.raises(LipreadError, match="in seconds"):
        for index in range(30):
            listener.push(GOOD, 33 * index)


@pytest.mark.parametrize("shape", [(16, 16), (16, 4000), (4000, 16)])
@pytest.mark.parametrize("mouth", [False, True])
def test_odd_sizes_give_nothing(reader, shape, mouth):
    listener, random = reader.listener(mouth), np.random.default_rng(0)
    for index in range(3):
        assert listener.push(random.integers(256, size=shape, dtype=np.uint8), index / 25) is None
