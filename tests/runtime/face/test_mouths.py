import cv2
import numpy as np
import pytest

from lipread.drawn import Speaker
from lipread.face.mouths import CROP_SIZE_WH, MouthOnly
from lipread.face.window import Window, cut
from lipread.video.frames import Frame
from tests.runtime.face.scenes import film, first_image, track


def likeness(one, other):
    return np.corrcoef(one.ravel(), other.ravel())[0, 1]


@pytest.mark.parametrize(
    ("size", "tilt_deg", "size_wh"),
    [(0.15, 0, (640, 480)), (0.4, 35, (640, 480)), (0.4, -90, (480, 640)), (0.6, 180, (1280, 720))],
)
def test_the_crop_is_the_same_wherever_the_face_is(size, tilt_deg, size_wh):
    [plain] = track(film([first_image(Speaker(5, size=0.4, tilt_deg=0).say())]))
    [other] = track(film([first_image(Speaker(5, 0.45 + 0.5j, size, tilt_deg).say(), size_wh)]))
    assert other.crop.shape == CROP_SIZE_WH[::-1]
    assert likeness(plain.crop, other.crop) > 0.85


def test_a_camera_may_change_its_size_midway():
    take = Speaker(5).say()
    images = [first_image(take)] * 5 + [first_image(take, (320, 180))] * 80
    assert track(film(images, fps=10))[-1].crop is not None


def test_mouth_only_video_gives_the_same_crop_at_any_size():
    image = first_image(Speaker(5).say(), (80, 60), mouth=True)
    small, large = (
        MouthOnly().find(Frame(0, cv2.resize(image, None, fx=scale, fy=scale))).crop
        for scale in (1, 10)
    )
    assert likeness(small, large) > 0.98


def close_up(zoom):
    """A frame of a mouth that is framed `zoom` times as widely as usual."""
    image = first_image(Speaker(30, size=0.5).say())
    [mouth] = track(film([image]))
    return Frame(0, cut(image, mouth.window.part(0.03 + 0j, zoom / 1.4), (100, 80)))


@pytest.mark.parametrize("zoom", [0.7, 1.5, 2])
def test_the_mouth_is_scaled_to_fit_however_widely_it_is_framed(zoom):
    frame = close_up(zoom)
    assert abs(MouthOnly().find(frame).window.across) == pytest.approx(140 / zoom, rel=0.12)


def test_usual_framing_is_left_alone_and_so_is_what_a_profile_was_taught_with():
    assert MouthOnly().find(close_up(1.05)).window == (50 + 40j, 140)
    wide = close_up(2)
    taught = cut(wide.image, Window(50 + 40j, 140 + 0j), CROP_SIZE_WH, grey=True)
    assert np.array_equal(MouthOnly(lambda crop: likeness(crop, taught)).find(wide).crop, taught)


def test_mouth_only_video_shows_no_face():
    mouths = track(Speaker(5).say("one").frames(size_wh=(280, 140), mouth=True))
    assert all(mouth.crop is None for mouth in mouths)
