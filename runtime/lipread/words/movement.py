"""One stretch of mouth movement: when it is over, where it is bounded, and whether it is speech."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lipread.words.motion import LAG_S, Motion, lip_change

MAX_UTTERANCE_S = 5.0
"""Four seconds of speech, and time for the lips to leave their rest and come back."""

_NOISE_MARGIN = 3.0
_BOUND_SHARE, _LEAST_BOUND = 0.2, 0.01
_SHORTEST_S = 0.24
_LEAST_REACH = 0.033
_REACH_FOR_HEAD_TRAVEL, _MOST_REACH_FOR_HEAD = 0.32, 0.06
_ONE_WAY_GAP, _ONE_WAY_PATH = 0.8, 2.2
_COVERED_DETAIL = 0.33
_COVERED_LIKENESS, _COVERED_LIKENESS_IF_HEAD_MOVES, _MOVING_HEAD = 0.2, 0.5, 0.2
_LIP_LINE = np.s_[:, 4:13, 6:14]


class Movement:
    """`motions` holds some rest on either side, where the video has it."""

    def __init__(self, motions: Sequence[Motion]) -> None:
        self.motions = motions
        self._times_s = np.array([motion.time_s for motion in motions])
        self._amounts = np.array([motion.amount for motion in motions])
        self.peak = float(self._amounts.max())
        self.noise_level = _NOISE_MARGIN * motions[-1].noise
        self._level = max(
            _BOUND_SHARE * self.peak, min(max(_LEAST_BOUND, self.noise_level), self.peak / 2)
        )
        moving = np.flatnonzero(self._amounts >= self._level)
        self._first, self._last = int(moving[0]), int(moving[-1])

    @cached_property
    def bounds_s(self) -> tuple[float, float]:
        # An amount tells of the time just before its frame.
        start_s = self._crossing_s(self._first, self._first - 1) - LAG_S / 2
        end_s = self._crossing_s(self._last, self._last + 1)
        if self._last + 1 < len(self.motions):
            end_s -= LAG_S / 2
        short_s = max(0.0, _SHORTEST_S - (end_s - start_s)) / 2
        earliest_s, latest_s = self.motions[0].time_s, self.motions[-1].time_s
        return float(max(earliest_s, start_s - short_s)), float(min(latest_s, end_s + short_s))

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
        return max(lip_change(self._rest.patch, motion.patch) for motion in self._moving)

    @cached_property
    def gap(self) -> float:
        """How far they end from that shape, as a share of `reach`."""
        return lip_change(self._rest.patch, self.motions[-1].patch) / max(self.reach, 1e-6)

    @property
    def is_large(self) -> bool:
        """A head that turns changes the lips' look as well, so they must do more to count."""
        head = min(_REACH_FOR_HEAD_TRAVEL * self._head_travel, _MOST_REACH_FOR_HEAD)
        return self.peak > self.noise_level and self.reach**2 >= _LEAST_REACH**2 + head**2

    @property
    def is_one_way(self) -> bool:
        """As when the mouth falls open, a smile begins, a shadow falls or a key frame comes."""
        return self.gap > _ONE_WAY_GAP and self.path < _ONE_WAY_PATH * self.reach

    @property
    def is_covered(self) -> bool:
        """A hand hides the line of the lips, or changes the whole picture. Speech does neither."""
        patches = np.stack([motion.patch for motion in (self._rest, *self._moving)])
        lines = np.abs(np.diff(patches[_LIP_LINE].mean(axis=2))).mean(axis=1)
        detail = lines / (patches.mean(axis=(1, 2)) + 1)
        if detail.min() < _COVERED_DETAIL * max(detail[0], detail[-1]):
            return True
        shapes = patches.reshape(len(patches), -1) - patches.mean(axis=(1, 2))[:, None]
        shapes /= np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-6
        head_moves = self._head_travel > _MOVING_HEAD
        least = _COVERED_LIKENESS_IF_HEAD_MOVES if head_moves else _COVERED_LIKENESS
        return bool((shapes @ shapes[0]).min() < least)

    @cached_property
    def is_speech(self) -> bool:
        return self.is_large and not self.is_one_way and not self.is_covered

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

    def _crossing_s(self, inside: int, outside: int) -> float:
        """When the amount passes the level, between frames, so the frame rate does not matter."""
        if not 0 <= outside < len(self.motions):
            return self.motions[inside].time_s
        pair = [outside, inside]
        return float(np.interp(self._level, self._amounts[pair], self._times_s[pair]))
