"""Leave out the frames that show nothing new: those that come too soon, and repeats.

A dim webcam, or a converter that raises the rate, sends each picture several times, so lips seem
to move in jerks. A still scene repeats itself too, and there time must pass. So frames are left
out only once the video is seen to jerk, and only down to the rate at which it really changes.
"""

import bisect
import math
from collections import deque
from typing import NamedTuple

import cv2

from lipread.common.arrays import Image
from lipread.video.frames import LEAST_FPS, MIN_FRAME_GAP_S, Frame

_SAMPLES_WH, _FINE_SAMPLES_WH = (40, 30), (128, 96)
# In grey levels. An encoder keeps refining a picture that it is given again.
_REPEAT_RMS, _REPEAT_PEAK = 0.9, 14
_NEW_RMS, _MOVING_PEAK = 1.2, 28
_CUT_RMS = 30
_ECHO = 0.35
"""It spreads up to this share of a large change over the repeats around it."""
_REPEAT_SHARES, _SURENESS = (0.15, 0.3, 0.45), (1.0, 0.35, 0.15)
"""Of the change before and after. Clean video has a lull of the last kind now and then."""
_LONGEST_REAL_GAP_S = 0.36
_UNEVENNESS = 1.55
"""At 10 fps sent as 25, a picture lasts two frames or three."""
_LEAST_HOLD_S, _ROUNDING_S = 0.06, 0.004
_STEPS_KEPT = 9


class _Change(NamedTuple):
    time_s: float
    rms: float
    peak: float


class Thinning:
    """Takes one video's frames in order."""

    def __init__(self) -> None:
        self._kept_s = -math.inf
        self._before: tuple[Image, Image] | None = None
        """The last frame looked at, and its samples."""
        self._last_new: _Change | None = None
        self._repeats_rms: list[float] = []
        self._steps: deque[tuple[float, float]] = deque(maxlen=_STEPS_KEPT)
        """The time from one new picture to the next, and how surely repeats filled it."""

    def is_too_soon(self, time_s: float) -> bool:
        """Such a frame need not even be decoded."""
        return 0 <= time_s - self._kept_s < MIN_FRAME_GAP_S

    def keeps(self, frame: Frame) -> bool:
        if self.is_too_soon(frame.time_s):
            return False
        samples = _sample(frame.image, _SAMPLES_WH)
        if self._before is None and samples.std() > _REPEAT_RMS:  # Cameras open on blank frames.
            self._last_new = _Change(frame.time_s, _NEW_RMS, _MOVING_PEAK)
        is_repeat = self._before and self._is_repeat(frame, samples, *self._before)
        self._before = frame.image, samples
        if is_repeat and 0 <= frame.time_s - self._kept_s < self._hold_s():
            return False
        self._kept_s = frame.time_s
        return True

    def _is_repeat(self, frame: Frame, samples: Image, before: Image, sampled: Image) -> bool:
        rms = cv2.norm(samples, sampled) / math.sqrt(samples.size)
        change = _Change(frame.time_s, rms, cv2.norm(samples, sampled, cv2.NORM_INF))
        last = self._last_new
        if last and not 0 < change.time_s - last.time_s <= _LONGEST_REAL_GAP_S:
            last = self._last_new = None
        echo_rms, echo_peak = (_ECHO * last.rms, _ECHO * last.peak) if last else (0.0, 0.0)
        if change.rms <= max(_REPEAT_RMS, echo_rms) and change.peak <= max(_REPEAT_PEAK, echo_peak):
            if not last:
                return True
            # So few samples can miss what moves, and this one would count as a jerk.
            fine = (_sample(image, _FINE_SAMPLES_WH) for image in (before, frame.image))
            if cv2.norm(next(fine), next(fine), cv2.NORM_INF) < max(_MOVING_PEAK, 2 * echo_peak):
                self._repeats_rms.append(change.rms)
                return True
        is_new = change.rms >= _NEW_RMS or change.peak >= _MOVING_PEAK
        is_new &= change.rms < _CUT_RMS
        if last and is_new:
            self._note_step(last, change)
        self._last_new, self._repeats_rms = change if is_new else None, []
        return False

    def _note_step(self, first: _Change, second: _Change) -> None:
        gap_s, between = second.time_s - first.time_s, max(self._repeats_rms, default=None)
        if between is None:
            self._steps.append((gap_s, 0.0))
            return
        # The key frames of a still scene are slow jerks too, but nothing moves in them.
        is_real = (
            gap_s < 1 / LEAST_FPS or not between or min(first.peak, second.peak) >= _MOVING_PEAK
        )
        share = between / min(first.rms, second.rms)
        if is_real and share <= _REPEAT_SHARES[-1]:
            self._steps.append((gap_s, _SURENESS[bisect.bisect_left(_REPEAT_SHARES, share)]))

    def _hold_s(self) -> float:
        """For how long after a frame its repeats are left out."""
        if sum(jerk for _, jerk in self._steps) < 1:
            return 0.0
        gaps_s = sorted(gap_s for gap_s, _ in self._steps)
        usual_s = gaps_s[(len(gaps_s) - 1) // 2]
        if self._last_new and self._last_new.time_s == self._kept_s:
            usual_s *= _UNEVENNESS
        return min(max(usual_s - _ROUNDING_S, _LEAST_HOLD_S), _LONGEST_REAL_GAP_S)


def _sample(image: Image, size_wh: tuple[int, int]) -> Image:
    return cv2.resize(image, size_wh, interpolation=cv2.INTER_NEAREST)
