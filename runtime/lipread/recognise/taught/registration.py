"""Find where a mouth lies in its crops, relative to how it lay in the first takes.

Pose and framing differ from day to day, and between whole faces and video of the mouth alone.
"""

import cmath
from collections.abc import Sequence

import cv2
import numpy as np

from lipread.common.arrays import Floats, Image
from lipread.face.mouths import CROP_SIZE_WH
from lipread.face.window import Window, cut
from lipread.segment.utterance import Utterance

_WIDTH_PX = 48
_CENTRED = Window(complex(*CROP_SIZE_WH) / 2, complex(_WIDTH_PX))
_TEMPLATE_WH = (24, 18)
_SEARCH_WH = (38, 30)
_SEARCH_ZOOMS = (0.72, 0.85, 1.0, 1.18, 1.39)
_ZOOM_COST = 0.15
"""Likeness that a zoom must gain, for each unit of its logarithm."""
_MOST_LOG_ZOOM, _MOST_TURN = 0.45, 0.3
_REFINEMENTS = 6


class Reference:
    """The mean look of one person's mouth, centred on the part that moves."""

    def __init__(self, template: Floats) -> None:
        self.template = _unit(template)
        down, across = np.gradient(self.template)
        y, x = np.indices(template.shape) - (np.array(template.shape)[:, None, None] - 1) / 2
        shift, zoom_and_turn = [across, down], [across * x + down * y, down * x - across * y]
        changes = np.stack([*shift, *zoom_and_turn, self.template, np.ones_like(x)], axis=-1)
        self._solver = np.linalg.pinv(changes.reshape(-1, changes.shape[-1]))[:4]

    @classmethod
    def from_utterances(cls, utterances: Sequence[Utterance]) -> "Reference":
        looks = [_look(utterance) for utterance in utterances]

        def mean_at(windows: Sequence[Window]) -> "Reference":
            patches = [_patch(look, window) for look, window in zip(looks, windows, strict=True)]
            return cls(np.mean(patches, axis=0))

        windows = [_CENTRED] * len(looks)
        for _ in range(2):
            windows = list(map(mean_at(windows)._locate, looks))
        centre = _centre_of_motion(utterances, windows)
        return mean_at([window.part(centre, 1.0) for window in windows])

    def locate(self, utterance: Utterance) -> Window:
        """The window on the utterance's crops that shows what the template shows."""
        return self._locate(_look(utterance))

    def place_in(self, crop: Image | Floats) -> Window:
        """The same for one crop."""
        return self._locate(_contrast(crop.astype(np.float32)))

    def _locate(self, look: Floats) -> Window:
        _, window = max((self._search(look, zoom) for zoom in _SEARCH_ZOOMS), key=lambda x: x[0])
        best, best_likeness = window, -1.0
        # Inverse compositional Gauss-Newton. It may wander off, so the best step is kept.
        for _ in range(_REFINEMENTS):
            change = cmath.log(window.across / _WIDTH_PX)
            if abs(change.real) > _MOST_LOG_ZOOM or abs(change.imag) > _MOST_TURN:
                break
            patch = _patch(look, window).ravel()
            likeness = float(patch @ self.template.ravel())
            if likeness > best_likeness:
                best, best_likeness = window, likeness
            x, y, zoom, turn = self._solver @ patch / max(likeness, 0.5)
            across = window.across / complex(1 + zoom, turn)
            window = Window(window.centre - across * complex(x, y) / _TEMPLATE_WH[0], across)
        return best

    def _search(self, look: Floats, zoom: float) -> tuple[float, Window]:
        window = _CENTRED.part(0, zoom)
        region = cut(look, window.part(0, _SEARCH_WH[0] / _TEMPLATE_WH[0]), _SEARCH_WH)
        likenesses = cv2.matchTemplate(region, self.template, cv2.TM_CCOEFF_NORMED)
        _, likeness, _, corner = cv2.minMaxLoc(likenesses)
        shift = complex(*corner) - (complex(*_SEARCH_WH) - complex(*_TEMPLATE_WH)) / 2
        return likeness - _ZOOM_COST * abs(np.log(zoom)), window.part(shift / _TEMPLATE_WH[0], 1.0)


def _look(utterance: Utterance) -> Floats:
    return _contrast(utterance.crops.mean(axis=0, dtype=np.float32))


def _contrast(image: Floats) -> Floats:
    """Edges at one strength everywhere, whatever the light."""
    logs = np.log(image + np.float32(10))
    edges = cv2.GaussianBlur(logs, (0, 0), 1.2) - cv2.GaussianBlur(logs, (0, 0), 5)
    energy = edges * edges
    contrast: Floats = edges / np.sqrt(
        cv2.GaussianBlur(energy, (0, 0), 6) + energy.mean() / 2 + 1e-8
    )
    return contrast


def _patch(look: Floats, window: Window) -> Floats:
    return _unit(cut(look, window, _TEMPLATE_WH))


def _unit(patch: Floats) -> Floats:
    patch = patch - patch.mean()
    unit: Floats = (patch / (np.linalg.norm(patch) + 1e-6)).astype(np.float32)
    return unit


def _centre_of_motion(utterances: Sequence[Utterance], windows: Sequence[Window]) -> complex:
    """In window widths from the windows' centre."""
    width, height = CROP_SIZE_WH
    motion = np.zeros((height, width), np.float32)
    for utterance, window in zip(utterances, windows, strict=True):
        some = utterance.crops[:: len(utterance.crops) // 12 + 1]
        variance = np.var([_contrast(crop.astype(np.float32)) for crop in some], axis=0)
        whole = window.part(0, width / _WIDTH_PX)
        motion += cut(variance / (variance.mean() + 1e-8), whole, CROP_SIZE_WH)
    y, x = np.indices(motion.shape)
    offsets = x + 0.5 + 1j * (y + 0.5) - _CENTRED.centre
    # Hair and the jaw's outline move too, but further out.
    near = cv2.GaussianBlur(motion, (0, 0), 7, sigmaY=4) * np.exp(-0.5 * (abs(offsets) / 20) ** 2)
    return complex(offsets.flat[near.argmax()]) / _WIDTH_PX
