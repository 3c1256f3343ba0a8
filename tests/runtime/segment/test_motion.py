import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.segment.motion import MotionMeter, lip_change, to_patch
from tests.runtime.mouths import mouths_of, noisy, rest, word


def amounts(mouths):
    meter = MotionMeter()
    return [meter.measure(mouth.time_s, mouth.crop, mouth.window).amount for mouth in mouths]


def closed_and_open():
    mouths = mouths_of(word())
    return to_patch(mouths[0].crop), to_patch(mouths[len(mouths) // 2].crop)


def test_lips_change_the_same_either_way():
    closed, opened = closed_and_open()
    assert lip_change(closed, opened) == pytest.approx(lip_change(opened, closed))
    assert lip_change(closed, opened) > 0.05


@given(gain=st.floats(0.3, 2), glare=st.floats(-20, 40), slope=st.floats(-0.3, 0.3))
def test_light_is_no_change(gain, glare, slope):
    closed, _ = closed_and_open()
    relit = closed * gain * np.linspace(1 - slope, 1 + slope, closed.shape[1]) + glare
    assert lip_change(closed, relit) < 0.01


@given(x=st.floats(-2, 2), y=st.floats(-1, 1))
def test_a_small_shift_is_no_change(x, y):
    crop = mouths_of(rest(0.04))[0].crop
    shifted = cv2.getRectSubPix(crop, (80, 64), (39.5 + x, 31.5 + y))
    assert lip_change(to_patch(crop), to_patch(shifted)) < 0.011


@pytest.mark.parametrize("level", [0, 255])
def test_blank_crops_do_not_change(level):
    blank = to_patch(np.full((64, 80), level, np.uint8))
    assert lip_change(blank, blank) == 0


def test_sensor_noise_does_not_count():
    assert max(amounts(mouths_of(noisy(rest(2), 15)))) < 0.011


@pytest.mark.parametrize("fps", [10, 15, 40])
def test_the_frame_rate_does_not_set_the_amount(fps):
    usual = np.mean(amounts(mouths_of(word())))
    assert np.mean(amounts(mouths_of(word(fps=fps), fps))) == pytest.approx(usual, rel=0.3)
