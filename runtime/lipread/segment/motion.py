"""How much the lips change from one moment to the next, less all that is not the lips."""

import math
from collections import deque
from typing import NamedTuple

import cv2
import numpy as np

from lipread.common.arrays import Floats, Image
from lipread.face.mouths import CROP_SIZE_WH
from lipread.face.window import Window

LAG_S = 0.1
"""Change is measured over this time, whatever the frame rate."""

_CELLS_WH = (20, 16)
_TO_CELL_COLUMNS = cv2.resize(
    np.eye(CROP_SIZE_WH[0]), (_CELLS_WH[0], CROP_SIZE_WH[0]), interpolation=cv2.INTER_AREA
)
# Unblurred, the thin line of closed lips would jump from row to row as the head drifts.
_TO_CELL_ROWS = cv2.resize(
    cv2.blur(np.eye(CROP_SIZE_WH[1]), (1, 7)),
    (CROP_SIZE_WH[1], _CELLS_WH[1]),
    interpolation=cv2.INTER_AREA,
)
_LIPS = np.s_[2:14, 3:17]
_YS, _XS = (axis.ravel() for axis in np.mgrid[-1:1:12j, -1:1:14j])
_NEARNESS = np.exp(-0.6 * (_XS**2 + _YS**2))
_NEARNESS /= np.linalg.norm(_NEARNESS)
_CELL = np.arange(math.prod(_CELLS_WH)).reshape(_CELLS_WH[::-1])[_LIPS].ravel()
_CELL_AND_NEIGHBOURS = _CELL + np.array([[0], [1], [_CELLS_WH[0]], [-1], [-_CELLS_WH[0]]])
_PLANE = np.stack([np.ones_like(_XS), _XS, _YS])
_RIDGE = 1e-2 * np.eye(8)

_NOISE_LIKENESS = 0.3
"""Neighbouring cells of noise agree by chance, but seldom by more than this correlation."""
_FIT_LEAK = 0.1
"""The fit is linear, so about this share of the movement that it explains is left behind."""
_HEAD_LEAK = 0.12
"""The change that a turning head leaves in the crop, for each crop width that it travels."""
_FLICKER_RATIO, _FLICKER_RUN = 0.8, 3
"""Lips that turn back look like flicker too, but not for several frames running."""
_FLICKERS_KEPT, _CLEAN_FRAMES_ASSUMED = 31, 8


class Motion(NamedTuple):
    time_s: float
    amount: float
    """The lips' change over the last `LAG_S`, as a share of the face's brightness."""
    noise: float
    """The amount that this video has lately shown with nothing moving."""
    crop: Image
    patch: Floats
    window: Window


class MotionMeter:
    """Takes one video's crops in order."""

    def __init__(self) -> None:
        self._recent: deque[Motion] = deque()
        self._patches: deque[Floats] = deque(maxlen=3)
        self._flickers = deque([0.0] * _CLEAN_FRAMES_ASSUMED, _FLICKERS_KEPT)
        self._flicker_run = 0
        self._noise = 0.0

    def measure(self, time_s: float, crop: Image, window: Window) -> Motion:
        patch = to_patch(crop)
        amount = 0.0
        if self._recent:
            patch_before, centre_before = self._at(time_s - LAG_S)
            head = _HEAD_LEAK * abs(window.centre - centre_before) / abs(window.across)
            amount = math.sqrt(max(0.0, lip_change(patch_before, patch) ** 2 - head**2))
        self._patches.append(patch)
        self._flicker_run = self._flicker_run + 1 if self._is_flicker() else 0
        if self._flicker_run >= _FLICKER_RUN:
            self._flickers.append(amount)
            self._noise = sorted(self._flickers)[len(self._flickers) // 2]
        self._recent.append(Motion(time_s, amount, self._noise, crop, patch, window))
        return self._recent[-1]

    def interrupt(self) -> None:
        """The next crop does not continue the last, so their difference means nothing."""
        self._recent.clear()
        self._patches.clear()

    def _at(self, time_s: float) -> tuple[Floats, complex]:
        recent = self._recent
        while len(recent) > 1 and recent[1].time_s <= time_s:
            recent.popleft()
        first = recent[0]
        if len(recent) == 1 or time_s <= first.time_s:
            return first.patch, first.window.centre
        second = recent[1]
        share = (time_s - first.time_s) / (second.time_s - first.time_s)
        patch = cv2.addWeighted(first.patch, 1 - share, second.patch, share, 0)
        return patch, first.window.centre + share * (second.window.centre - first.window.centre)

    def _is_flicker(self) -> bool:
        """Movement gets further in two frames than in one. Noise does not."""
        if len(self._patches) < 3:
            return False
        first, second, third = self._patches
        step = min(cv2.norm(first, second), cv2.norm(second, third))
        return step >= _FLICKER_RATIO * cv2.norm(first, third)


def to_patch(crop: Image) -> Floats:
    """Average a crop down to a few cells, which leaves the lips' shape and little noise."""
    patch: Floats = _TO_CELL_ROWS.dot(crop).dot(_TO_CELL_COLUMNS)
    return patch


def lip_change(before: Floats, after: Floats) -> float:
    """The difference of two patches that neither light, a moving head nor noise accounts for."""
    cells = (before + after).take(_CELL_AND_NEIGHBOURS)
    slopes = cells[1:3] - cells[3:]
    by_x, by_y = slopes * _XS, slopes * _YS
    # What can change the picture while the lips keep still, and last the change itself.
    rows = np.empty((9, len(_CELL)))
    rows[0] = 1  # glare
    np.multiply(_PLANE, cells[0], out=rows[1:4])  # a lamp, from any side
    rows[4:6] = slopes  # a shift
    np.add(by_x[0], by_y[1], out=rows[6])  # a zoom
    np.subtract(by_x[1], by_y[0], out=rows[7])  # a tilt
    rows[8] = (after - before).take(_CELL)
    products = rows.dot(rows.T)
    _, strengths = cv2.solve(products[:8, :8] + _RIDGE, products[:8, 8:], flags=cv2.DECOMP_CHOLESKY)
    left = (rows[8] - strengths[:, 0].dot(rows[:8])) * _NEARNESS
    moved = strengths[4:, 0].dot(rows[4:8])

    # Lips are wide, so their change is alike in cells side by side. That of noise is not.
    alike = float(left[1:].dot(left[:-1])) - _NOISE_LIKENESS * float(left.dot(left))
    energy = alike / (1 - _NOISE_LIKENESS) - _FIT_LEAK**2 * float(moved.dot(moved)) / len(_CELL)
    if energy <= 0:
        return 0.0
    mean, square = products.item(0, 1) / len(_CELL) / 2, products.item(1, 1) / len(_CELL) / 4
    # Contrast counts too, for washed-out video; the constant keeps black video from seeming lively.
    brightness = 0.4 * mean + 1.6 * math.sqrt(max(0.0, square - mean**2)) + 5
    return float(math.sqrt(energy) / brightness)
