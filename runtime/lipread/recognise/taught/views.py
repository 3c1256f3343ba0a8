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


def still_views(utterance: Utterance, window: Window) -> Floats:
    """What `window` and a rim around it show in each crop, shifted onto their mean."""
    whole = window.part(0, _CUT_WIDTH)

    def views_at(shifts_xy: Floats) -> Floats:
        windows = (whole.part(complex(x, y) / _SMALL_WH[0], 1.0) for x, y in shifts_xy.tolist())
        pairs = zip(utterance.crops, windows, strict=True)
        return np.array([cut(crop, moved, _CUT_WH) for crop, moved in pairs], np.float32)

    shifts_xy = np.zeros((len(utterance.crops), 2))
    for _ in range(_ROUNDS):
        shifts_xy -= _offsets_xy(small_logs(views_at(shifts_xy)))
    return views_at(shifts_xy)


def small_logs(views: Floats) -> Floats:
    logs: Floats = np.log(pool(views, _SMALL_WH) + 10)
    return logs


def _offsets_xy(frames: Floats) -> Floats:
    """One Lucas-Kanade step for each frame, in which the pixels that change most count least."""
    mean, variance = frames.mean(axis=0), frames.var(axis=0)
    weights = 1 / np.sqrt(variance + variance.mean() / 2 + 1e-8)
    down, across = np.gradient(mean)
    causes = (np.stack([across, down, np.ones_like(mean)]) * weights).reshape(3, -1)
    effects = ((frames - mean) * weights).reshape(len(frames), -1)
    offsets: Floats = (effects @ np.linalg.pinv(causes))[:, :2]
    return offsets.clip(-_MOST_SHIFT_PX, _MOST_SHIFT_PX)
