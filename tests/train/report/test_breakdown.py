import dataclasses

import numpy as np
import pytest

from lipread.recognise.words.bundle import Bundle
from lipread.recognise.words.confidence import Thresholds
from lipread_train.report import breakdown
from lipread_train.report.runs import Run

TRUTH = np.array([0, 0, 1, 2])
CHANCES = [
    [0.9, 0.05, 0.03, 0.02],
    [0.2, 0.1, 0.6, 0.1],
    [0.9, 0.05, 0.03, 0.02],
    [0.1, 0.1, 0.3, 0.5],
]
RUN = Run(np.log(CHANCES), 0.0)


@pytest.fixture
def two_active():
    words = {"words": ("a", "b", "c"), "active": ("a", "b"), "chain": None}
    return dataclasses.replace(Bundle.from_folder(), thresholds=Thresholds(), **words)


def test_confusions_rank_words_and_not_the_no_word_class():
    assert breakdown.confusions("abc", TRUTH, RUN) == {
        "a": {"a": 1, "c": 1},
        "b": {"a": 1},
        "c": {"c": 1},
    }


def test_active_accuracy_chooses_among_the_active_words(two_active):
    accuracy = breakdown.active_accuracy(two_active, TRUTH, RUN)
    assert (accuracy.hits, accuracy.count) == (2, 3)


def test_calibration_error_on_a_case_worked_by_hand(two_active):
    calibration = breakdown.confidence_calibration(two_active, TRUTH, RUN)
    assert calibration["expected_error"] == pytest.approx((2 * (0.9 - 0.5) + (1 - 0.2)) / 3)
    assert (calibration["answered"]["hits"], calibration["right_when_answered"]["hits"]) == (2, 1)
