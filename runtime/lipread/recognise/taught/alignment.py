"""Compare sequences whose pace differs."""

import numpy as np

from lipread.common.arrays import Floats

_WARP_COST = 0.05
_LOOSE_SHARE = 0.2


def aligned_likeness(likeness: Floats) -> Floats:
    """The mean of `likeness[i, j, ...]` along the best path through steps i and j.

    This is dynamic time warping with the pace held between half and double. No move stays in
    its row, so a whole row of every pair is worked out at once. Bounds are never exact, so
    either side may skip some steps at each end, which then count as not alike at all.
    """
    steps = len(likeness)
    padded = np.zeros((steps + 2, steps + 2, *likeness.shape[2:]), np.float32)
    padded[2:, 2:] = likeness
    straight = 2 * likeness
    wide = 1.5 * (likeness + padded[2:, 1:-1]) - _WARP_COST
    tall = 1.5 * (likeness + padded[1:-1, 2:]) - _WARP_COST
    totals = np.full_like(padded, -np.inf)
    ends = 1 + int(steps * _LOOSE_SHARE)
    totals[1, 1 : 1 + ends] = totals[1 : 1 + ends, 1] = 0
    for row in range(steps):
        warped = np.maximum(totals[row + 1, :-2] + wide[row], totals[row, 1:-1] + tall[row])
        np.maximum(totals[row + 1, 1:-1] + straight[row], warped, out=totals[row + 2, 2:])
    best: Floats = np.maximum(totals[-1, -ends:], totals[-ends:, -1]).max(axis=0)
    return best / (2 * steps)
