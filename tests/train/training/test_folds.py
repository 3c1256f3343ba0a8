import dataclasses

import numpy as np
import pytest

from lipread.common.numbers import DIGITS
from lipread_train.training.folds import FOLDS, WITHHELD_WORDS, Trials


def trials(margin, lure):
    """Ten digits, two other words and "no word". Withheld words lean to a digit by `lure`."""
    random = np.random.default_rng(0)
    digits = random.integers(10, size=400)
    spoken, withheld, pauses = random.normal(size=(3, 400, 13))
    spoken[np.arange(400), digits] += margin
    withheld[:, 10] += 3
    withheld[:, 0] += lure
    pauses[:, -1] += 4
    return Trials(spoken, digits, ["s2"] * 400, withheld, pauses, list(range(10)))


def shares(made, thresholds):
    answered = made.accepted(made.digit_logits, thresholds)
    lured = made.accepted(made.withheld_logits, thresholds).mean()
    return answered.mean(), made.right[answered].mean(), lured


@pytest.mark.parametrize(("margin", "lure"), [(4, 0), (4, 3), (2, 2)])
def test_the_thresholds_keep_their_promise(margin, lure):
    made = trials(margin, lure)
    answered, right, lured = shares(made, made.best_thresholds())
    assert right >= 0.88 and lured <= 0.09
    assert answered > (0.5 if margin == 4 else 0.1)


def test_the_threshold_is_the_lowest_that_is_safe():
    made = trials(4, 4)
    best = made.best_thresholds()
    _, right, lured = shares(made, dataclasses.replace(best, confidence=best.confidence - 0.01))
    assert best.confidence > 0.5
    assert right < 0.88 or lured > 0.09


def test_each_speaker_but_s1_is_tested_once_and_no_digit_is_withheld():
    speakers = [speaker for fold in FOLDS.values() for speaker in fold]
    assert len(set(speakers) - {"s1"}) == len(speakers) == 8
    assert not set(WITHHELD_WORDS) & set(DIGITS)
