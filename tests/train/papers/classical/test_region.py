import cv2
import numpy as np
import pytest

from lipread.common.errors import LipreadError
from lipread_train.papers.classical.region import Box, Ellipse, face_ellipse, mouth_box, skin_mask

SKIN, WALL = (120, 150, 210), (200, 160, 40)


def face_picture(colour=SKIN):
    image = np.full((300, 400, 3), WALL, np.uint8)
    return cv2.ellipse(image, (180, 120), (60, 78), 0, 0, 360, colour, -1)


@pytest.mark.parametrize(
    ("colour", "is_skin"),
    [(SKIN, True), ((50, 75, 120), True), ((130, 120, 200), True), (WALL, False)]
    + [((grey,) * 3, False) for grey in (0, 128, 255)],
)
def test_mask_takes_skin_colours_only(colour, is_skin):
    assert (skin_mask(np.full((60, 60, 3), colour, np.uint8)) == 255 * is_skin).all()


def test_ellipse_is_the_face_despite_holes_and_a_hand():
    image = face_picture()
    cv2.circle(image, (160, 100), 10, (255, 255, 255), -1)
    cv2.circle(image, (340, 250), 30, SKIN, -1)
    assert face_ellipse(skin_mask(image)) == pytest.approx((180, 120, 120, 156), abs=1.5)


def test_a_neck_pulls_the_ellipse_down_unless_it_is_cut_off():
    mask = skin_mask(cv2.rectangle(face_picture(), (140, 160), (220, 299), SKIN, -1))
    assert face_ellipse(mask, cut_neck=False).y > 150
    assert face_ellipse(mask).y == pytest.approx(120, abs=6)


def test_the_box_is_the_lower_third_of_the_usual_ellipse():
    usual, stray = Ellipse(100, 90, 60, 120), Ellipse(300, 10, 20, 20)
    box = mouth_box([usual, None, stray, usual])
    assert box == pytest.approx((80, 110, 120, 150))
    assert box.holds(100 + 130j)
    assert not box.holds(100 + 105j)


def test_a_box_past_the_edge_is_cut_at_it():
    assert Box(-5, 6, 4, 20).cut(np.zeros((10, 10))).shape == (4, 4)


def test_grey_video_is_named_as_the_cause():
    grey = cv2.cvtColor(cv2.cvtColor(face_picture(), cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    with pytest.raises(LipreadError, match="needs colour video"):
        mouth_box([face_ellipse(skin_mask(grey))])
