"""Tell a living face from a picture of one, and a talking one from a silent one.

This only ranks faces. Whether a movement was speech is the segmenter's to judge.
"""

import math

import cv2
import numpy as np

from lipread.common.arrays import Floats, Image
from lipread.face.window import Window, cut

_GAP_S = 0.09
_VIEW_CENTRE, _VIEW_WH, _CELLS_WH = -0.3j, (40, 52), (20, 26)
"""From the brows to the chin. The centre is in mouth windows."""
_EYES, _NOSE, _LIPS = np.s_[3:9, 1:19], np.s_[10:15, 2:18], np.s_[16:23, 4:16]
_LEAST_CHANGE, _OVER_NOSE = 0.1, 1.7
"""A share of the face's contrast. Noise, light and focus change the nose as much as the rest."""
_RUN, _RUN_WITHIN_S = 2, 0.45
_LEAST_TRAVEL = 0.05
"""Of the window's width."""


class Life:
    """Takes one face's frames in order."""

    def __init__(self) -> None:
        self.moved_s = self.spoke_s = -math.inf
        self._looked_s = -math.inf
        self._before: Floats | None = None
        self._lip_moves_s: list[float] = []
        self._travel = 0j

    @property
    def stirred_s(self) -> float:
        """When the lips last changed, which may yet be a glitch."""
        return max(self._lip_moves_s, default=-math.inf)

    def watch(self, time_s: float, image: Image, window: Window, moved: complex) -> None:
        """The head has `moved` that far since the last frame."""
        self._travel += moved / abs(window.across)
        if time_s - self._looked_s < _GAP_S:
            return
        if abs(self._travel) > _LEAST_TRAVEL:
            self.moved_s = time_s
        self._travel *= 0.9  # Flow drifts, also on a picture.
        before, self._before, self._looked_s = self._before, _cells(image, window), time_s
        if before is None:
            return
        change = self._before - before
        eyes, nose, lips = (
            cv2.meanStdDev(change[part])[1].item() for part in (_EYES, _NOSE, _LIPS)
        )
        least = max(_LEAST_CHANGE, _OVER_NOSE * nose)
        if eyes > 2 * least:
            self.moved_s = time_s
        if lips > least:
            self._lip_moves_s = [*self._lip_moves_s[1 - _RUN :], time_s]
            if len(self._lip_moves_s) == _RUN and time_s - self._lip_moves_s[0] <= _RUN_WITHIN_S:
                self.moved_s = self.spoke_s = time_s

    def interrupt(self) -> None:
        """The next frame does not continue the last."""
        self._before, self._travel = None, 0j


def _cells(image: Image, window: Window) -> Floats:
    view = cut(image, window.part(_VIEW_CENTRE, 1.0), _VIEW_WH, grey=True)
    cells = cv2.resize(view.astype(np.float32), _CELLS_WH, interpolation=cv2.INTER_AREA)
    mean, deviation = (value.item() for value in cv2.meanStdDev(cells))
    even: Floats = (cells - mean) / (deviation + 2)
    return even
