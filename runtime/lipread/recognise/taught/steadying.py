"""Hold an utterance's frames still against each other.

Crops tremble with the tracker, and video of the mouth alone often follows the lips up and down.
"""

import numpy as np

from lipread.common.arrays import Floats
from lipread.face.window import Window, cut
from lipread.recognise.taught.pooling import pool
from lipread.segment.utterance import Utterance

_CUT_WH, _SMALL_WH = (52, 42), (26, 21)
_CUT_WIDTH = 52 / 48
"""In window widths. Gradients use up the rim."""
_ROUNDS = 2
_MOST_SHIFT_PX = 3.0


def steady_frames(utterance: Utterance, window: Window) -> Floats:
    """The logarithm of what `window` shows in each crop, small, and shifted onto their mean."""
    whole = window.part(0, _CUT_WIDTH)
    shifts_xy = np.zeros((len(utterance.crops), 2))
    for _ in range(_ROUNDS):
        shifts_xy -= _offsets_xy(_frames(utterance, whole, shifts_xy))
    return _frames(utterance, whole, shifts_xy)


def _frames(utterance: Utterance, window: Window, shifts_xy: Floats) -> Floats:
    crops = [
        cut(crop, window.part(complex(x, y) / _SMALL_WH[0], 1.0), _CUT_WH)
        for crop, (x, y) in zip(utterance.crops, shifts_xy.tolist(), strict=True)
    ]
    frames: Floats = np.log(pool(np.array(crops, np.float32), _SMALL_WH) + 10)
    return frames


def _offsets_xy(frames: Floats) -> Floats:
    """One Lucas-Kanade step for each frame, in which the pixels that change most count least."""
    mean, variance = frames.mean(axis=0), frames.var(axis=0)
    weights = 1 / np.sqrt(variance + variance.mean() / 2 + 1e-8)
    down, across = np.gradient(mean)
    causes = (np.stack([across, down, np.ones_like(mean)]) * weights).reshape(3, -1)
    effects = ((frames - mean) * weights).reshape(len(frames), -1)
    offsets: Floats = (effects @ np.linalg.pinv(causes))[:, :2]
    return offsets.clip(-_MOST_SHIFT_PX, _MOST_SHIFT_PX)
