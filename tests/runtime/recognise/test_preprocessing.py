import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.drawn import Speaker
from lipread.face.mouths import MouthOnly
from lipread.recognise.words.preprocessing import Preprocessing
from lipread.segment.utterance import CONTEXT_S, Utterance


def said(word, fps=25):
    take = Speaker(1, sway=0).say(word)
    mouths = map(MouthOnly().find, take.frames(fps, mouth=True, noise=0))
    return Utterance.from_mouths(mouths, *take.spans[0][1:])


def distance(one, other):
    return np.abs(Preprocessing().network_input(one) - Preprocessing().network_input(other)).mean()


def test_an_utterance_keeps_its_context_and_no_more():
    utterance = said("one")
    assert utterance.times_s[0] == pytest.approx(utterance.start_s - CONTEXT_S, abs=0.041)
    assert utterance.times_s[-1] == pytest.approx(utterance.end_s + CONTEXT_S, abs=0.041)


def test_light_and_frame_rate_matter_far_less_than_the_word():
    five = said("five")
    dim = dataclasses.replace(five, crops=five.crops // 2 + 20)
    another_word = distance(five, said("two"))
    assert distance(five, dim) < another_word / 4
    assert distance(five, said("five", fps=15)) < another_word / 4


def test_a_still_mouth_leaves_the_motion_channels_empty():
    five = said("five")
    still = dataclasses.replace(five, crops=np.repeat(five.crops[:1], len(five.crops), axis=0))
    channels = Preprocessing().network_input(still)
    assert channels[..., 0].std() > 0.5
    assert np.abs(channels[..., 1:]).max() < 1e-3


@given(
    st.integers(1, 30), st.integers(0, 255), st.floats(0, 2), st.integers(1, 8), st.integers(16, 64)
)
def test_any_utterance_gives_a_bounded_input_of_the_stated_shape(count, most, end_s, blocks, side):
    crops = np.random.default_rng(0).integers(0, most, (count, 64, 80), np.uint8, endpoint=True)
    settings = Preprocessing(frames=2 * blocks, width=side, height=16)
    values = settings.network_input(Utterance(np.arange(count) / 25, crops, 0.0, end_s))
    assert (values.shape, values.dtype) == (settings.input_shape, np.float32)
    assert np.abs(values).max() <= 4


@pytest.mark.parametrize(
    "setting", [{"frames": 7}, {"frames": 8.0}, {"width": 4}, {"view": 0}, {"margin_s": np.nan}]
)
def test_impossible_settings_are_refused(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        Preprocessing(**setting)


@pytest.mark.parametrize("width", [40, 33])
def test_a_mirror_image_gives_the_same_input(width):
    five, settings = said("five"), Preprocessing(width=width)
    crops = np.roll(five.crops, 3, axis=2)
    one, other = (dataclasses.replace(five, crops=c) for c in (crops, crops[..., ::-1]))
    assert np.allclose(settings.network_input(one), settings.network_input(other), atol=0.05)


def test_a_lamp_from_above_is_mostly_undone():
    five = said("five")
    lit = dataclasses.replace(five, crops=(five.crops * np.linspace(1, 0.4, 64)[:, None]))

    def change(settings):
        return np.abs(settings.network_input(lit) - settings.network_input(five)).mean()

    assert change(Preprocessing()) < change(Preprocessing(even_light=False)) / 2
