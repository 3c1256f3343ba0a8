import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread_train.report.verdict import Difference, judge


@pytest.mark.parametrize(
    ("lost", "gained", "count", "max_drop", "result"),
    [
        (0, 0, 200, 3, "pass"),
        (12, 8, 1000, 3, "pass"),
        (0, 0, 40, 3, "inconclusive"),
        (0, 0, 10, 50, "inconclusive"),
        (3, 0, 40, 3, "inconclusive"),
        (12, 0, 20, 3, "fail"),
        (60, 10, 1000, 3, "fail"),
    ],
)
def test_verdicts(lost, gained, count, max_drop, result):
    assert judge(Difference(lost, gained, count), max_drop)["result"] == result


def test_mcnemar_on_a_case_worked_by_hand():
    reference, other = np.array([1] * 8 + [0] * 2, bool), np.array([0] * 6 + [1] * 3 + [0], bool)
    difference = Difference.from_outcomes(reference, other)
    assert (difference.lost, difference.gained, difference.drop) == (6, 1, 50)
    assert difference.p_value == pytest.approx(2 * (1 + 7) / 2**7)


@given(st.integers(0, 50), st.integers(0, 50), st.integers(1, 500))
def test_the_interval_holds_the_drop_and_mirrors(lost, gained, same):
    difference, mirrored = (
        Difference(a, b, lost + gained + same) for a, b in ((lost, gained), (gained, lost))
    )
    low, high = difference.interval
    assert low < difference.drop < high
    assert mirrored.interval == pytest.approx((-high, -low))


def test_the_interval_covers_the_true_drop_as_often_as_it_says():
    draws = np.random.default_rng(0).multinomial(100, [0.04, 0.01, 0.95], 2000)
    intervals = [Difference(lost, gained, 100).interval for lost, gained, _ in draws]
    assert np.mean([low <= 3 <= high for low, high in intervals]) > 0.94
