import cmath
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.face.window import Window, cut
from lipread.recognise.taught import decision
from lipread.recognise.taught.alignment import aligned_likeness
from lipread.recognise.taught.metric import Metric
from lipread.recognise.taught.registration import Reference
from tests.runtime.profiles.takes import WORDS, said


@pytest.mark.parametrize(
    ("shift", "zoom", "turn"), [(5 - 4j, 1, 0), (0, 1.25, 0), (-3j, 0.8, 0), (2, 1.05, 0.12)]
)
def test_registration_finds_the_same_place_in_a_moved_and_darker_take(shift, zoom, turn):
    reference = Reference.from_utterances([said(word) for word in WORDS])
    take, move = said(WORDS[0], 1), Window(40 + 32j + shift, cmath.rect(80 * zoom, turn))
    moved = replace(take, crops=np.stack([cut(crop // 2, move, (80, 64)) for crop in take.crops]))
    found, expected = reference.locate(moved), reference.locate(take)
    assert abs(move.to_frame((found.centre - 40 - 32j) / 80) - expected.centre) < 1
    assert abs(found.across * move.across / 80 / expected.across - 1) < 0.08


def test_alignment_forgives_pace_but_not_order():
    when = np.linspace(0, 1, 16)

    def likeness(other):
        return aligned_likeness(np.exp(-100 * (when[:, None] - other) ** 2)[..., None])[0]

    assert likeness(when) == pytest.approx(1)
    assert likeness(when**1.5) > 0.85
    assert likeness(when[::-1]) < 0.2


@given(st.integers(0, 999))
def test_alignment_is_symmetric_and_no_worse_than_none(seed):
    likeness = np.random.default_rng(seed).uniform(-1, 1, (16, 16, 3)).astype(np.float32)
    aligned = aligned_likeness(likeness)
    assert aligned == pytest.approx(aligned_likeness(likeness.transpose(1, 0, 2)), abs=1e-5)
    assert np.all(aligned >= np.trace(likeness) / 16 - 1e-5)


def test_likeness_does_not_depend_on_the_scale_of_the_features():
    takes = np.random.default_rng(0).normal(size=(6, 16, 200)).astype(np.float32)

    def likenesses(scale):
        rows = Metric.from_takes(scale * takes, np.arange(6) // 2).embed(scale * takes)
        return np.einsum("ati,bti->ab", rows, rows) / 16

    assert likenesses(1) == pytest.approx(likenesses(50), abs=1e-3)


@given(st.lists(st.floats(-1, 1), min_size=1, max_size=8))
def test_confidences_keep_the_order_and_a_tie_is_unknown(scores):
    scores = np.array([*scores, max(scores)])
    confidences = decision.confidences(scores, np.full(len(scores), 0.2))
    assert confidences.sum() <= 1
    assert confidences.max() < decision.LEAST_CONFIDENCE
    assert np.all(np.diff(confidences[np.argsort(scores)]) >= 0)


def test_a_steadier_word_has_a_higher_threshold_and_a_hopeless_one_still_has_one():
    own = np.array([0.8, 0.8, 0.5, 0.5, -0.1, -0.1])
    steady, loose, hopeless = decision.word_thresholds(own, np.arange(6) // 2)
    assert steady > loose > hopeless > 0.1
