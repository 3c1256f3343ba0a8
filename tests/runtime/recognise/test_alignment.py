"""The one-pass alignment, against trying every path."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.recognise.chain.alignment import best_alone, best_row
from lipread.recognise.chain.reader import in_company

LENGTHS, ENTRY_COSTS, SKIP_COST = [3, 1, 2], np.array([0.3, 0.1, 0.2]), 0.25


def best_through(scores, skip_cost):
    """From the first state to the last."""
    frames, states = scores.shape
    totals = [
        scores[np.arange(frames), np.cumsum([0, *steps])].sum() - (2 in steps and skip_cost)
        for steps in itertools.product((0, 1, 2), repeat=frames - 1)
        if sum(steps) == states - 1
    ]
    return max(totals, default=-np.inf)


def own(scores, unit):
    return scores[:, sum(LENGTHS[:unit]) : sum(LENGTHS[: unit + 1])]


@given(st.integers(0, 10**6), st.integers(1, 6))
def test_the_row_covers_the_frames_and_no_other_scores_more(seed, frames):
    scores = np.random.default_rng(seed).normal(size=(frames, sum(LENGTHS)))

    def worth(unit, first, stop):
        return best_through(own(scores, unit)[first:stop], SKIP_COST) - ENTRY_COSTS[unit]

    best = [0.0]
    for stop in range(1, frames + 1):
        best.append(max(best[a] + worth(u, a, stop) for a in range(stop) for u in range(3)))
    row = best_row(scores, LENGTHS, ENTRY_COSTS, SKIP_COST)
    assert [0, *(each.stop for each in row)] == [*(each.first for each in row), frames]
    assert sum(worth(*each) for each in row) == pytest.approx(best[-1])


@given(st.integers(0, 10**6))
def test_a_word_alone_takes_its_best_place_in_rest(seed):
    random = np.random.default_rng(seed)
    scores, rest = random.normal(size=(5, sum(LENGTHS))), random.normal(size=5)
    expected = [
        max(
            best_through(own(scores, unit)[a:b], np.inf) + rest[:a].sum() + rest[b:].sum()
            for a, b in itertools.combinations(range(6), 2)
        )
        for unit in range(3)
    ]
    assert best_alone(scores, LENGTHS, rest) == pytest.approx(expected)


def test_only_a_sure_neighbour_helps_a_doubtful_word():
    def raised(*confidences):
        return in_company(np.array(confidences)[:, None], np.array(confidences), 3.5)[:, 0]

    assert raised(0.2) == pytest.approx([0.2])
    assert raised(0.95, 0.2)[1] > 0.5 > raised(0.95, 0.005)[1]
    assert raised(0.05, 0.05, 0.05).max() < 0.1
