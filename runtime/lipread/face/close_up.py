"""Find the mouth's size and place in video that shows no whole face.

A few linear steps, each from the edges in a window to a better window, stand in for the landmarks.
They err by about 5%, so they count only where the video is framed far from the usual way.
"""

import functools
import math
from collections import deque

import cv2
import numpy as np

import lipread_models
from lipread.common.arrays import Floats, Image
from lipread.face.occupant import OwnerLikeness
from lipread.face.track import CROP_SIZE_WH
from lipread.face.window import Window, cut

_PATCH_WH, _CELLS_WH = (42, 32), (10, 6)
_TURNS = np.linspace(0, 2 * np.pi, 8, endpoint=False)
_DIRECTIONS = np.array([np.cos(_TURNS), np.sin(_TURNS)], np.float32)
_TRUSTED_LOG_ZOOMS = (0.17, 0.27)
"""Up to the first, the usual window stays. From the second on, the estimate is taken whole."""
_LOOK_GAP_S, _LOOKS_KEPT = 1.0, 21
_NEW_LOG_ZOOM = 0.15
_CLEARLY_MORE_ALIKE = 0.05


def usual_window(image: Image) -> Window:
    """Such video runs from about the nostrils to the chin, and varies more in width than height."""
    height, width = image.shape[:2]
    return Window(complex(width, height) / 2, complex(min(1.85 * height, 1.4 * width)))


def edges_in(image: Image, window: Window) -> Floats:
    """How much of each cell's edge faces each way, and a constant 1."""
    patch = np.log(cut(image, window, _PATCH_WH, grey=True) + np.float32(10))
    slopes = np.dstack([patch[1:-1, 2:] - patch[1:-1, :-2], patch[2:, 1:-1] - patch[:-2, 1:-1]])
    facing = np.maximum(slopes @ _DIRECTIONS, 0)
    (columns, rows), (height, width) = _CELLS_WH, facing.shape[:2]
    cells = facing.reshape(rows, height // rows, columns, width // columns, -1).mean(axis=(1, 3))
    return np.append(np.sqrt(cells / (cells.mean() + 1e-4)), np.float32(1))


def moved(window: Window, step: Floats) -> Window:
    """`step` is a shift across and down in window widths, and the logarithm of a zoom."""
    across, down, log_zoom = step.tolist()
    return window.part(complex(across, down), math.exp(log_zoom))


def step_between(start: Window, end: Window) -> Floats:
    shift = (end.centre - start.centre) / start.across
    return np.array([shift.real, shift.imag, math.log(abs(end.across / start.across))])


def locate(image: Image, stages: Floats) -> Window:
    """Where the face stage would have cut its crop."""
    window = usual_window(image)
    for weights in stages:
        window = moved(window, edges_in(image, window) @ weights)
    return window


@functools.cache
def shipped_stages() -> Floats:
    stages: Floats = np.load(lipread_models.CLOSE_UP)
    return stages


class CloseUp:
    """Takes one video's frames in order, and holds its window still."""

    def __init__(self, owner_likeness: OwnerLikeness | None) -> None:
        self._owner_likeness = owner_likeness
        self._steps: deque[Floats] = deque(maxlen=_LOOKS_KEPT)
        self._step: Floats = np.zeros(3)
        self._look_at_s = -math.inf

    def window(self, time_s: float, image: Image) -> tuple[Window, bool]:
        """And whether it has just changed."""
        usual, changed = usual_window(image), False
        if time_s >= self._look_at_s and cv2.meanStdDev(image)[1].max() > 2:
            self._look_at_s = time_s + _LOOK_GAP_S
            self._steps.append(self._estimate(image, usual))
            step = np.median(self._steps, axis=0)
            step *= np.interp(abs(step[2]), _TRUSTED_LOG_ZOOMS, (0, 1))
            is_first = len(self._steps) == 1
            changed = len(self._steps) > 2 and abs(step[2] - self._step[2]) > _NEW_LOG_ZOOM
            if is_first or changed:
                self._step = step
        return moved(usual, self._step), bool(changed)

    def _estimate(self, image: Image, usual: Window) -> Floats:
        """A profile's takes may have been cut with the usual window, however far off that is."""
        found = locate(image, shipped_stages())
        step = step_between(usual, found)
        if self._owner_likeness and abs(step[2]) > _TRUSTED_LOG_ZOOMS[0]:
            crops = (cut(image, window, CROP_SIZE_WH, grey=True) for window in (usual, found))
            as_usual, as_found = map(self._owner_likeness, crops)
            if as_usual and as_found and as_usual > as_found + _CLEARLY_MORE_ALIKE:
                return np.zeros(3)
        return step
