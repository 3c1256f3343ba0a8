"""Find the best row of words in one pass over the frames."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lipread.common.arrays import Floats


class Stretch(NamedTuple):
    unit: int
    first: int
    stop: int
    """The frame after its last."""


def best_row(
    scores: Floats, lengths: Sequence[int], entry_costs: Floats, skip_cost: float
) -> list[Stretch]:
    """The units that cover the frames best. `scores` is (frame, state), unit after unit.

    A unit is a word, a take or a filler, with `lengths` states. They are passed in order, and from
    one frame to the next a path stays, moves on or skips one. Any unit may follow any other.
    """
    lasts = np.cumsum(lengths) - 1
    firsts = lasts + 1 - lengths
    skip_costs = np.full(scores.shape[1] + 1, skip_cost)
    skip_costs[firsts] = skip_costs[firsts + 1] = np.inf
    totals, begun = np.full(scores.shape[1] + 2, -np.inf), np.zeros(scores.shape[1] + 2, np.intp)
    best, ends = 0.0, []
    for frame, row in enumerate(scores):
        moved, moved_begun = totals[1:-1].copy(), begun[1:-1].copy()
        moved[firsts], moved_begun[firsts] = best - entry_costs, frame
        skipped = totals[:-2] - skip_costs[:-1]
        moved_begun = np.where(skipped > moved, begun[:-2], moved_begun)
        moved = np.maximum(moved, skipped)
        begun[2:] = np.where(totals[2:] >= moved, begun[2:], moved_begun)
        totals[2:] = np.maximum(totals[2:], moved) + row
        unit = int(totals[lasts + 2].argmax())
        best = totals[lasts[unit] + 2]
        ends.append(Stretch(unit, int(begun[lasts[unit] + 2]), frame + 1))
    found = [ends[-1]]
    while found[-1].first:
        found.append(ends[found[-1].first - 1])
    return found[::-1]


def best_alone(scores: Floats, lengths: Sequence[int], around: Floats) -> Floats:
    """For each unit, its best path's total if it is said once. `around` scores the other frames."""
    lasts = np.cumsum(lengths) - 1
    firsts = lasts + 1 - lengths
    totals, best = np.full(scores.shape[1] + 1, -np.inf), np.full(len(lasts), -np.inf)
    for row in scores - around[:, None]:
        moved = totals[:-1].copy()
        moved[firsts] = 0
        totals[1:] = np.maximum(totals[1:], moved) + row
        best = np.maximum(best, totals[lasts + 1])
    alone: Floats = best + around.sum()
    return alone
