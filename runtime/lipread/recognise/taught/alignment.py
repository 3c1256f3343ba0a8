"""Compare sequences whose pace differs."""

import numpy as np

from lipread.common.arrays import Floats

_WARP_COST = 0.05


def aligned_likeness(likeness: Floats) -> Floats:
    """The mean of `likeness[i, j, ...]` along the best path through steps i and j.

    This is dynamic time warping with the pace held between half and double. No move stays in
    its row, so a whole row of every pair is worked out at once. Either side may skip its first
    or last step, since bounds are never exact.
    """
    steps = len(likeness)
    padded = np.zeros((steps + 2, steps + 2, *likeness.shape[2:]), np.float32)
    padded[2:, 2:] = likeness
    straight = 2 * likeness
    wide = 1.5 * (likeness + padded[2:, 1:-1]) - _WARP_COST
    tall = 1.5 * (likeness + padded[1:-1, 2:]) - _WARP_COST
    totals = np.full_like(padded, -np.inf)
    totals[1, 1] = totals[1, 2] = totals[2, 1] = 0
    for row in range(steps):
        warped = np.maximum(totals[row + 1, :-2] + wide[row], totals[row, 1:-1] + tall[row])
        np.maximum(totals[row + 1, 1:-1] + straight[row], warped, out=totals[row + 2, 2:])
    best: Floats = np.maximum(totals[-1, -2:].max(axis=0), totals[-2, -1]) / (2 * steps)
    return best
