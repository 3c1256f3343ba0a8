import cv2
import numpy as np
import pytest

from lipread.drawn import Speaker
from lipread.face.mouths import CROP_SIZE_WH, MouthOnly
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


def test_mouth_only_video_shows_no_face():
    mouths = track(Speaker(5).say("one").frames(size_wh=(280, 140), mouth=True))
    assert all(mouth.crop is None for mouth in mouths)
