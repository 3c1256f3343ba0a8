import cmath

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.drawn import Speaker
from lipread.face.mtcnn import Face
from lipread.face.nose_flow import mouth_window
from lipread.face.window import Window
from tests.runtime.face.scenes import film, real_portraits, track

LANDMARKS = (-30 + 0j, 30 + 0j, 35j, -24 + 66j, 24 + 66j)


def largest_step(mouths, truth=0):
    """From one frame to the next, as a share of the crop's width."""
    centres = np.array([mouth.window.centre for mouth in mouths]) - truth
    return np.abs(np.diff(centres)).max() / abs(mouths[0].window.across)


@given(st.floats(0.3, 20), st.floats(-3.2, 3.2), st.complex_numbers(max_magnitude=4000))
def test_the_window_moves_turns_and_grows_with_the_face(scale, tilt, shift):
    change, box = cmath.rect(scale, tilt), Window(0j, 1 + 0j)
    plain = mouth_window(Face(box, LANDMARKS, 1))
    moved = mouth_window(Face(box, tuple(shift + change * point for point in LANDMARKS), 1))
    assert moved.centre == pytest.approx(shift + change * plain.centre, abs=1e-6)
    assert moved.across == pytest.approx(change * plain.across)


def test_speech_does_not_move_the_window():
    mouths = track(Speaker(2, sway=0).say("one", "six", rest_s=0.2).frames(noise=4))
    assert largest_step(mouths) < 0.01


def test_the_window_keeps_up_with_a_moving_head():
    take = Speaker(2, sway=8).say(rest_s=3)
    mouths = track(take.frames())
    lips = np.array([take.face_at(mouth.time_s).to_frame(0.36j) for mouth in mouths])
    errors = np.array([mouth.window.centre for mouth in mouths]) - lips
    assert np.abs(lips - lips.mean()).max() > 25
    assert np.abs(errors - errors.mean()).max() < 6


def test_a_real_still_face_does_not_jitter_in_noise_and_changing_light(data):
    random = np.random.default_rng(0)
    for portrait in real_portraits(data):
        noise = random.integers(0, 16, (4, *portrait.shape), dtype=np.uint8)
        images = (cv2.addWeighted(portrait, 1 - i / 100, noise[i % 4], 1, 0) for i in range(30))
        assert largest_step(track(film(images))) < 0.005
