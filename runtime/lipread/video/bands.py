"""Take out the bands that mains light rolls through the picture.

A sensor exposes its rows one after another, so a flickering lamp gives each row a gain of its own.
That gain is the same in every column, as no movement is. Other video passes untouched.
"""

import math
from dataclasses import replace

import cv2
import numpy as np

from lipread.common.arrays import Floats, Image
from lipread.video.frames import Frame

_SAMPLES_WH, _STRIPES = (32, 96), 24
_LOG = np.log(np.arange(256, dtype=np.float32) + 2)
_USABLE = np.array([1e-4] * 12 + [1] * 236 + [1e-4] * 8, np.float32)
"""Black and burnt-out pixels do not follow the light."""
_SMOOTHING_ROWS = 1.0
_OUTLIERS = (0.1, 0.04, 0.04)
"""How far from its row's gain a sample is probably movement, at each refinement."""
_LOOK_GAP_S, _KEPT_ON_S = 1.3, 4.2
_LEAST_CHANGE, _MOST_DISAGREEMENT = 0.012, 0.3
_BANDED_RUN, _PULSING_TURNS = 2, 3
_RENEWAL, _SETTLING = 0.3, 0.02
_FIRST_WEIGHT = 12
"""In frames, of the first estimate of the mean light."""
_SLOWEST_ROLL = 0.15
_MOST_GAIN = 0.4
_UNIT_GAIN = 170


class BandFilter:
    """Takes one video's frames in order."""

    def __init__(self) -> None:
        self._last: Frame | None = None
        self._looked_s = self._seen_s = -math.inf
        self._run: list[Floats] = []
        """The change in each row's gain, for the last frames in which the light changed."""
        self._scene: Floats | None = None
        """The logarithm of the picture's samples, less the light's changes. None without bands."""
        self._mean_gain, self._count = np.zeros(_SAMPLES_WH[1], np.float32), 0

    @property
    def flickers(self) -> bool:
        return self._scene is not None

    def steady(self, frame: Frame) -> Frame:
        last, self._last = self._last, frame
        if not last or last.image.shape != frame.image.shape:
            self._scene = None
            return frame
        if self._run or frame.time_s - self._looked_s >= _LOOK_GAP_S:
            self._looked_s = frame.time_s
            self._look(last.image, frame)
        if frame.time_s - self._seen_s > _KEPT_ON_S:
            self._scene = None
            return frame
        return replace(frame, image=_divided(frame.image, self._gain(_sample(frame.image))))

    def _look(self, before: Image, frame: Frame) -> None:
        change = _change_of_light(_sample(before), _sample(frame.image))
        self._run = [] if change is None else [*self._run[-4 * _PULSING_TURNS :], change]
        banded = sum(each.std() > _LEAST_CHANGE for each in self._run) >= _BANDED_RUN
        turns = np.count_nonzero(np.diff([each.mean() > 0 for each in self._run]))
        if not (banded or turns >= _PULSING_TURNS):
            return
        if self._scene is None:
            self._mean_gain, self._count = -_last_gain(self._run, banded), _FIRST_WEIGHT
            self._scene = _LOG[_sample(frame.image)]
        self._seen_s, self._run = frame.time_s, []

    def _gain(self, samples: Image) -> Floats:
        """The logarithm of each row's gain, measured from its mean over time."""
        if self._scene is None:
            self._scene = _LOG[samples]
        change = _LOG[samples] - self._scene
        gain = _row_gain(change, _USABLE[samples])
        self._scene += _RENEWAL * (change - gain[:, np.newaxis])
        self._count += 1
        self._mean_gain += max(_SETTLING, 1 / self._count) * (gain - self._mean_gain)
        clipped: Floats = (gain - self._mean_gain).clip(-_MOST_GAIN, _MOST_GAIN)
        return clipped


def _change_of_light(before: Image, after: Image) -> Floats | None:
    """Each row's, if it is large enough to matter and both sides of the picture show it."""
    change, usable = _LOG[after] - _LOG[before], _USABLE[after] * _USABLE[before]
    stripes = (change * usable).reshape(_STRIPES, -1).mean(axis=1)
    if _rms(stripes) < _LEAST_CHANGE / 2 or usable.mean() < 0.2:
        return None
    left, right = map(_row_gain, np.hsplit(change, 2), np.hsplit(usable, 2))
    gain = (left + right) / 2
    unexplained = float(np.median(np.abs(change - gain[:, np.newaxis])[usable > 0.5]))
    size = _rms(gain)
    if size < _LEAST_CHANGE or _rms(left - right) > _MOST_DISAGREEMENT * size + 0.006:
        return None
    return gain if unexplained < size else None


def _last_gain(changes: list[Floats], banded: bool) -> Floats:
    """From its mean, after these changes. A wave that rolls gives it away in two."""
    first, second = changes[-2:]
    if banded:
        cosine = float(first @ second) / len(first) / (_rms(first) * _rms(second))
        gain: Floats = second + (first - second) / max(2 - 2 * cosine, _SLOWEST_ROLL)
    else:
        gain = np.cumsum(changes[::-1], axis=0).sum(axis=0) / (len(changes) + 1)
    return gain


def _row_gain(change: Floats, usable: Floats) -> Floats:
    gain = _row_mean(change, usable)
    for outlier in _OUTLIERS:
        gain = _row_mean(
            change, usable / (1 + ((change - gain[:, np.newaxis]) / outlier) ** 2) ** 2
        )
    return gain


def _row_mean(values: Floats, weights: Floats) -> Floats:
    sums = np.stack([(values * weights).sum(axis=1), weights.sum(axis=1)], axis=1)
    sums = cv2.GaussianBlur(sums, (1, 5), 0, sigmaY=_SMOOTHING_ROWS)
    mean: Floats = sums[:, 0] / (sums[:, 1] + 1e-12)
    return mean


def _divided(image: Image, log_gain: Floats) -> Image:
    column = _UNIT_GAIN * np.exp(-log_gain)[:, np.newaxis]
    rows = cv2.resize(column, (1, len(image))).round().astype(np.uint8)
    factors = np.repeat(rows, image[0].size, axis=1).reshape(image.shape)
    return cv2.multiply(image, factors, scale=1 / _UNIT_GAIN)


def _sample(image: Image) -> Image:
    small = cv2.resize(image, _SAMPLES_WH, interpolation=cv2.INTER_NEAREST_EXACT)
    return cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)


def _rms(values: Floats) -> float:
    return float(np.sqrt(values @ values / len(values)))
