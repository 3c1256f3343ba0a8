import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.face.mouths import Mouth
from lipread.segment.cues import CUE_COUNT, TICK_S, CueMeter, lip_change
from tests.runtime.mouths import mouths_of, noisy, rest, word


def cues_of(mouths):
    meter = CueMeter()
    return np.array([cues for mouth in mouths for cues in meter.push(mouth)])


def change(before, after):
    return lip_change(cues_of([Mouth(0, before), Mouth(TICK_S, after)])[-1])


def closed_and_open():
    mouths = mouths_of(word())
    return mouths[0].crop, mouths[len(mouths) // 2].crop


def test_lips_change_the_same_either_way():
    closed, opened = closed_and_open()
    assert change(closed, opened) == pytest.approx(change(opened, closed))
    assert change(closed, opened) > 0.05


@given(gain=st.floats(0.3, 2), glare=st.floats(-20, 40), slope=st.floats(-0.3, 0.3))
def test_light_is_no_change(gain, glare, slope):
    closed, _ = closed_and_open()
    relit = closed * gain * np.linspace(1 - slope, 1 + slope, closed.shape[1]) + glare
    assert change(closed, relit) < 0.01


@given(x=st.floats(-2, 2), y=st.floats(-1, 1), blur=st.floats(0.1, 2))
def test_a_small_shift_or_a_loss_of_focus_is_no_change(x, y, blur):
    closed, _ = closed_and_open()
    shifted = cv2.getRectSubPix(closed, (80, 64), (39.5 + x, 31.5 + y))
    assert change(closed, cv2.GaussianBlur(shifted, (0, 0), blur)) < 0.02


@pytest.mark.parametrize("level", [0, 255])
def test_blank_crops_give_sound_cues(level):
    blank = np.full((64, 80), level, np.uint8)
    cues = cues_of([Mouth(0, blank), Mouth(0.2, blank)])
    assert cues.shape == (5, CUE_COUNT) and np.isfinite(cues).all()
    assert lip_change(cues[-1]) == 0


def test_sensor_noise_does_not_count():
    assert max(map(lip_change, cues_of(mouths_of(noisy(rest(2), 15))))) < 0.015


@pytest.mark.parametrize("fps", [10, 15, 40])
def test_the_frame_rate_does_not_set_the_cues(fps):
    usual, other = (cues_of(mouths_of(word(fps=each), each))[:10] for each in (25, fps))
    assert np.mean(other[:, 0]) == pytest.approx(np.mean(usual[:, 0]), rel=0.15)
