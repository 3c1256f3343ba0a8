"""Stage five, mended: keep the direction, size and order of the HOG points' movement.

The paper matches each point to its nearest in the next frame, where paths merge, and reduces each
path to a number that is the same for any direction, size and order. Here a point stays with its
block, and its course over time goes to the network.
"""

import numpy as np

from lipread.common.arrays import Floats
from lipread.recognise.words.keyframes import frames_at

MOMENTS = 6
INPUTS = MOMENTS * 5 * 3 * (2 + 9)
RANGE = 0.1
"""About three times an input's usual size. One range for all keeps the still points quiet."""

_LOOKS_A_MOMENT = 3


def courses(xy: Floats, histograms: Floats) -> Floats:
    """From the 100 points' positions and gradient histograms, with a row for each frame."""
    places, looks = _course(xy), _course(histograms)
    # In a mirror, x changes its sign and the gradient's directions their order.
    parts = places + places[:, :, ::-1] * (-1, 1), looks + looks[:, :, ::-1, ::-1]
    halves = [part[:, :, :3].ravel() for part in parts]
    return np.concatenate([half / (np.sqrt(2) * np.linalg.norm(half) + 1e-6) for half in halves])


def _course(values: Floats) -> Floats:
    """Each group of 2 by 2 points at each moment, less its mean, which is the speaker's face."""
    wanted = np.linspace(0, 1, MOMENTS * _LOOKS_A_MOMENT)
    even = frames_at(wanted, np.linspace(0, 1, len(values)), values)
    pooled = even.reshape(MOMENTS, _LOOKS_A_MOMENT, 5, 2, 5, 2, -1).mean(axis=(1, 3, 5))
    course: Floats = pooled - pooled.mean(axis=0)
    return course
