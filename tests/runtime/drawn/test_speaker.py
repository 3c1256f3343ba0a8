import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.drawn import DIGITS, Speaker
from tests.runtime.face.scenes import track


def mouth_images(take):
    return np.stack([frame.image for frame in take.frames(mouth=True, noise=0)]).astype(int)


def shapes(take):
    _, start_s, end_s = take.spans[0]
    return np.array([take.speech.shape_at(time_s) for time_s in np.linspace(start_s, end_s, 20)])


def test_the_same_arguments_give_the_same_frames():
    one, again = (mouth_images(Speaker(1).say("yes")) for _ in range(2))
    assert np.array_equal(one, again)


def test_the_mouth_moves_within_the_spans_and_nowhere_else():
    take = Speaker(1, sway=0).say("one", "thank you")
    images = mouth_images(take)
    for index, change in enumerate(np.abs(images - images[0]).max(axis=(1, 2, 3))):
        depth_s = max(min(index / 25 - s.start_s, s.end_s - index / 25) for s in take.spans)
        assert change == 0 if depth_s <= 0 else change > 30 or depth_s < 0.08


def test_takes_of_a_word_differ_but_less_than_words_do():
    words = (*DIGITS, "yes", "no", "water", "да")
    first, second = (np.array([shapes(Speaker().say(w, take=t)) for w in words]) for t in (0, 1))
    distances = np.abs(first[:, np.newaxis] - second).mean(axis=(2, 3))
    assert distances.argmin(axis=1).tolist() == list(range(len(words)))
    assert distances.min() > 0


@given(st.lists(st.text(), max_size=3), st.floats(0, 2))
def test_any_text_can_be_said(words, rest_s):
    take = Speaker().say(*words, rest_s=rest_s)
    assert [span.word for span in take.spans] == words
    assert all(0.3 < span.end_s - span.start_s < 2.5 for span in take.spans)
    assert not any(take.speech.shape_at(take.duration_s))


@pytest.mark.parametrize("seed", range(10))
def test_the_face_stage_follows_every_look(seed):
    mouths = track(Speaker(seed).say(DIGITS[seed], rest_s=0.1).frames(size_wh=(320, 240)))
    assert all(mouth.face and mouth.face.score > 0.95 for mouth in mouths)
