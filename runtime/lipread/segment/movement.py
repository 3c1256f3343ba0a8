"""One stretch of mouth movement: where it is bounded, and whether it is speech."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lipread.segment.lookalikes import aligned_change, is_covered
from lipread.segment.motion import LAG_S, Motion, lip_change

MAX_UTTERANCE_S = 5.0
"""Four seconds of speech, and time for the lips to leave their rest and come back."""

_NOISE_MARGIN = 3.0
_BOUND_SHARE, _LEAST_BOUND = 0.15, 0.01
"""The bounds lie where the amount passes this share of its peak."""
_STRONG_SHARE, _DRIFT_S, _EASING_S = 0.3, 0.5, 0.1
"""Faint movement that leads or trails the strong for this long is a drift that joined on."""
_SHORTEST_S = 0.24
_LEAST_REACH = 0.026
"""The smallest words of real speakers reach just past this, and most twitches fall short."""
_REACH_FOR_HEAD_TRAVEL, _MOST_REACH_FOR_HEAD = 0.32, 0.06
_LIGHT_OF_SPEECH, _REACH_FOR_LIGHT, _MOST_REACH_FOR_LIGHT = 0.08, 0.5, 0.1
_ONE_WAY_GAP, _ONE_WAY_PATH = 0.8, 2.2
_MOVING_HEAD = 0.2
_FRAMES_ALIGNED, _RIGID_SHARE, _MOST_RIGID_CHANGE = 6, 0.4, 0.02


class Movement:
    """`motions` holds some rest on either side, where the video has it."""

    def __init__(self, motions: Sequence[Motion]) -> None:
        self.motions = motions
        self._times_s = np.array([motion.time_s for motion in motions])
        self._amounts = np.array([motion.amount for motion in motions])
        self.peak = float(self._amounts.max())
        self.noise_level = _NOISE_MARGIN * motions[-1].noise
        self._faint = min(max(_LEAST_BOUND, self.noise_level), self.peak / 2)
        self._first, self._last = self._above(self._faint)

    @cached_property
    def bounds_s(self) -> tuple[float, float]:
        start_s, end_s = self._span_s(max(_BOUND_SHARE * self.peak, self._faint))
        strong_from_s, strong_to_s = self._span_s(_STRONG_SHARE * self.peak)
        if strong_from_s - start_s > _DRIFT_S:
            start_s = strong_from_s - _EASING_S
        if end_s - strong_to_s > _DRIFT_S:
            end_s = strong_to_s + _EASING_S
        short_s = max(0.0, _SHORTEST_S - (end_s - start_s)) / 2
        earliest_s, latest_s = self.motions[0].time_s, self.motions[-1].time_s
        return float(max(earliest_s, start_s - short_s)), float(min(latest_s, end_s + short_s))

    @property
    def duration_s(self) -> float:
        """With the rest."""
        return self.motions[-1].time_s - self.motions[0].time_s

    @property
    def is_too_long(self) -> bool:
        return self.bounds_s[1] - self.bounds_s[0] > MAX_UTTERANCE_S

    @cached_property
    def path(self) -> float:
        """How far the lips travel in all, in the unit of `lip_change`."""
        steps_s = np.diff(self._times_s, prepend=self._times_s[0])
        return float((self._amounts * steps_s)[self._first : self._last + 1].sum() / LAG_S)

    @cached_property
    def reach(self) -> float:
        """How far the lips get from the shape that they started in."""
        return max(self.peak, *self._distances)

    @cached_property
    def gap(self) -> float:
        """How far they end from that shape, as a share of `reach`."""
        return lip_change(self._rest.patch, self.motions[-1].patch) / max(self.reach, 1e-6)

    @property
    def is_large(self) -> bool:
        """A turning head or a new light changes the lips' look too, so they must then do more."""
        head = min(_REACH_FOR_HEAD_TRAVEL * self._head_travel, _MOST_REACH_FOR_HEAD)
        levels = np.log([motion.patch.mean() + 1 for motion in (self._rest, *self._moving)])
        relit = max(0.0, np.abs(levels - levels[0]).max() - _LIGHT_OF_SPEECH)
        light = min(_REACH_FOR_LIGHT * relit, _MOST_REACH_FOR_LIGHT)
        quick = self.peak > max(self.noise_level, head / 2)
        return quick and self.reach >= math.hypot(_LEAST_REACH, head, light)

    @property
    def is_one_way(self) -> bool:
        """As when the mouth falls open, a smile begins, a shadow falls or a key frame comes."""
        return self.gap > _ONE_WAY_GAP and self.path < _ONE_WAY_PATH * self.reach

    @property
    def is_covered(self) -> bool:
        return is_covered([self._rest, *self._moving], head_moves=self._head_travel > _MOVING_HEAD)

    @property
    def is_rigid(self) -> bool:
        """Whether the frames that differ most from rest are only the same picture, moved."""
        farthest = np.argsort(self._distances)[::-1][:_FRAMES_ALIGNED]
        least = min(_RIGID_SHARE * self.reach, _MOST_RIGID_CHANGE)
        return all(aligned_change(self._rest.crop, self._moving[i].crop) < least for i in farthest)

    @cached_property
    def is_speech(self) -> bool:
        return self.is_large and not (self.is_one_way or self.is_covered or self.is_rigid)

    @cached_property
    def _distances(self) -> list[float]:
        return [lip_change(self._rest.patch, motion.patch) for motion in self._moving]

    @property
    def _moving(self) -> Sequence[Motion]:
        return self.motions[self._first : self._last + 1]

    @cached_property
    def _rest(self) -> Motion:
        before = np.searchsorted(self._times_s, self._times_s[self._first] - 1.5 * LAG_S, "right")
        return self.motions[max(0, int(before) - 1)]

    @cached_property
    def _head_travel(self) -> float:
        """In crop widths."""
        centre, across = self._rest.window
        return max(abs(motion.window.centre - centre) for motion in self._moving) / abs(across)

    def _above(self, level: float) -> tuple[int, int]:
        first, last = np.flatnonzero(self._amounts >= level)[[0, -1]]
        return int(first), int(last)

    def _span_s(self, level: float) -> tuple[float, float]:
        first, last = self._above(level)
        # An amount tells of the time just before its frame.
        start_s = self._crossing_s(level, first, first - 1) - LAG_S / 2
        if last + 1 == len(self.motions):
            return start_s, self.motions[-1].time_s
        return start_s, self._crossing_s(level, last, last + 1) - LAG_S / 2

    def _crossing_s(self, level: float, inside: int, outside: int) -> float:
        """When the amount passes the level, between frames, so the frame rate does not matter."""
        if outside < 0:
            return self.motions[inside].time_s
        pair = [outside, inside]
        return float(np.interp(level, self._amounts[pair], self._times_s[pair]))
