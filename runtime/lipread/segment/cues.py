"""What the lips, the head and the light are doing, in numbers that mean the same on any face."""

import math
from collections import deque

import cv2
import numpy as np

from lipread.common.arrays import Floats
from lipread.face.mouths import CROP_SIZE_WH, Mouth
from lipread.face.window import Window

TICK_S = 0.05
"""Cues are taken this often, whatever the frame rate."""
CUE_COUNT = 30

_LAGS = 2, 6
"""In ticks. The mouth is compared with these two pasts, and with its usual look."""
_USUAL_SHARE = 0.05
_NOWHERE = Window(0j, 1 + 0j)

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
_INNER = np.arange(math.prod(_CELLS_WH)).reshape(_CELLS_WH[::-1])[1:-1, 2:-2]
_CELL_AND_NEIGHBOURS = _INNER.ravel() + np.array([[0], [1], [_CELLS_WH[0]], [-1], [-_CELLS_WH[0]]])
_MIRRORED = np.arange(_INNER.size).reshape(_INNER.shape)[:, ::-1].ravel()
_YS, _XS = (axis.ravel() for axis in np.mgrid[-1:1:14j, -1:1:16j])
_LAMPS = np.stack([np.ones_like(_XS), _XS, _YS, _YS**2])
_CENTRE = np.exp(-2 * (_XS**2 + _YS**2))
_CENTRE_AND_RIM = np.stack([_CENTRE, (1 - _CENTRE) ** 4], axis=1)
_CENTRE_AND_RIM /= _CENTRE_AND_RIM.sum(axis=0)
_LIGHT, _POSE, _FOCUS = np.s_[:5], np.s_[5:9], 9
_RIDGE = 1e-2 * np.eye(10)
_NOISE_LIKENESS = 0.3
"""Neighbouring cells of noise agree by chance, but seldom by more than this correlation."""
_FAINT = 0.004
"""Of the face's brightness. Below this a cue is linear, and above it logarithmic."""


class CueMeter:
    """Takes one video's crops in order. The first is taken to have been held until then."""

    def __init__(self) -> None:
        self.start_s = math.nan
        """The time of the first tick."""
        self._ticks = 0
        self._last: tuple[float, Floats] | None = None
        self._past: deque[Floats] = deque(maxlen=_LAGS[1])
        self._changes: deque[Floats] = deque([np.zeros(_INNER.size)] * _LAGS[0], _LAGS[0])
        self._jumped = False

    def push(self, mouth: Mouth) -> list[Floats]:
        """The cues of each tick since the last crop. A mouth without one gives none."""
        time_s, crop, window = mouth.time_s, mouth.crop, mouth.window or _NOWHERE
        if crop is None:
            return []
        cells = _TO_CELL_ROWS.dot(crop).dot(_TO_CELL_COLUMNS).ravel()
        state = np.append(cells, (window.centre.real, window.centre.imag, abs(window.across)))
        if not self._last:
            self.start_s, self._last, self._usual = time_s, (time_s - TICK_S, state), state.copy()
            self._past.extend([state] * _LAGS[1])
        (last_s, last), self._last = self._last, (time_s, state)
        self._jumped |= mouth.jumped
        cues = []
        while (tick_s := self.start_s + self._ticks * TICK_S) <= time_s + 1e-6:
            cues.append(self._tick(last + (state - last) * ((tick_s - last_s) / (time_s - last_s))))
        return cues

    def hold(self) -> Floats:
        """The cues of one more tick, in which the last crop stays as it is."""
        assert self._last
        return self._tick(self._last[1])

    def _tick(self, now: Floats) -> Floats:
        pasts = np.array([self._past[-_LAGS[0]], self._past[0], self._usual])
        steps = now - pasts
        cells = ((now + pasts[0]) / 2).take(_CELL_AND_NEIGHBOURS)
        causes, stretches = _causes(cells)
        differences = steps.take(_CELL_AND_NEIGHBOURS[0], axis=1)
        gram = causes.dot(causes.T)
        strengths = cv2.solve(gram + _RIDGE, causes.dot(differences.T), flags=cv2.DECOMP_CHOLESKY)[
            1
        ]
        mean, square = gram.item(0, 1) / _INNER.size, gram.item(1, 1) / _INNER.size
        # Contrast counts for washed-out video, and the constant keeps black video calm.
        contrast = math.sqrt(max(0.0, square - mean**2))
        unit = (0.4 * mean + 1.6 * contrast + 5) * _FAINT
        left = (differences - strengths.T.dot(causes)) / unit

        # Lips are wide, so their change is alike in cells side by side. That of noise is not.
        energy = (left * left).dot(_CENTRE_AND_RIM)
        alike = (left[:, 1:] * left[:, :-1]).dot(_CENTRE_AND_RIM[1:])
        lips = np.maximum(alike - _NOISE_LIKENESS * energy, 0) / (1 - _NOISE_LIKENESS)
        quick = left[0] * _CENTRE_AND_RIM[:, 0]
        others = np.array([self._changes[0], left[0].take(_MIRRORED), left[1], left[2]])
        agreements = others.dot(quick) / np.sqrt(
            ((others * others).dot(_CENTRE_AND_RIM[:, 0]) + 1) * (energy[0, 0] + 1)
        )
        explained = [
            (strengths[part] * gram[part, part].dot(strengths[part])).sum(axis=0)[::2]
            for part in (_LIGHT, _POSE)
        ]
        sizes = np.concatenate(
            [
                lips.ravel(),
                [energy[0, 0] - alike[0, 0]],
                np.concatenate(explained) / (_INNER.size * unit**2),
                [(math.hypot(*steps[lag, -3:]) / now[-1] / _FAINT) ** 2 for lag in (0, 1)],
                [(stretches[0] ** 2).dot(_CENTRE_AND_RIM[:, 0]) / unit**2, (contrast / unit) ** 2],
            ]
        )
        probes = np.vstack([stretches, _CENTRE]) * _CENTRE
        probes /= np.sqrt((probes * probes).sum(axis=1, keepdims=True) * _INNER.size) + 1e-6
        signed = np.append(left[::2].dot(probes.T), 50 * strengths[_FOCUS, ::2])

        self._past.append(now)
        self._changes.append(left[0])
        self._usual += _USUAL_SHARE * steps[2]
        self._ticks += 1
        jumped, self._jumped = self._jumped, False
        amounts = np.arcsinh(np.concatenate([np.sqrt(np.abs(sizes)), signed]))
        return np.concatenate([amounts, agreements, [jumped]], dtype=np.float32)


def quick_change(cues: Floats) -> float:
    """How far the lips have just moved, as a share of the face's brightness."""
    return _FAINT * math.sinh(cues[0])


def lip_change(cues: Floats) -> float:
    """How far the lips are from any of their pasts, in the same unit."""
    return _FAINT * math.sinh(cues[:6:2].max())


def _causes(cells: Floats) -> tuple[Floats, Floats]:
    """What can change the picture while the lips keep still, and three ways in which they move."""
    slopes = cells[1:3] - cells[3:]
    by_x, by_y = slopes * _XS, slopes * _YS
    causes = np.empty((10, _INNER.size))
    causes[0] = 1  # glare
    np.multiply(_LAMPS, cells[0], out=causes[1:5])  # a lamp from any side, or its bands
    causes[5:7] = slopes  # a shift
    np.add(by_x[0], by_y[1], out=causes[7])  # a zoom
    np.subtract(by_x[1], by_y[0], out=causes[8])  # a tilt
    np.subtract(cells[1:].sum(axis=0), 4 * cells[0], out=causes[_FOCUS])
    line = cells[2] + cells[4] - 2 * cells[0]
    return causes, np.array([line, by_y[1], by_x[0]])
