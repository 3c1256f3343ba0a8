"""Cut a run of mouths into movements, at the pauses between them."""

import math
from collections import deque

from lipread.face.mouths import Mouth
from lipread.face.window import Window
from lipread.words.motion import Motion, MotionMeter
from lipread.words.movement import MAX_UTTERANCE_S, Movement

LONGEST_STEP_S = 0.5
"""Frames further apart than this do not belong to one movement."""

_ONSET, _ONSET_OVER_NOISE = 0.018, 3.0
_QUIET, _QUIET_OVER_NOISE, _QUIET_SHARE = 0.011, 2.2, 0.18
_LEAD_S = 0.4
"""Kept from before the onset, for a soft start and for the shape of the lips at rest."""
_EASING_S = 0.01
_HELD_S = 0.6
_LONGEST_BLINK_S = 0.25
"""The face may be lost for this long within one movement."""
_LEAST_QUIET_S, _RETURNED_GAP = 0.1, 0.35
_NOWHERE = Window(0j, 1 + 0j)


class Splitter:
    """Keeps the frames of one movement at most, and never more than `longest_s` of them."""

    def __init__(self, pause_s: float) -> None:
        self._wait_s = pause_s + _EASING_S
        self.longest_s = _LEAD_S + MAX_UTTERANCE_S + self._wait_s + _HELD_S
        self._meter = MotionMeter()
        self._motions: deque[Motion] = deque()
        self._peak = 0.0
        self._moved_s = -math.inf
        self._held = False
        self._faceless = False
        self._severed = False
        """Whether the face was lost in a word, so that movement on its return is the rest of it."""

    @property
    def moving(self) -> bool:
        return self._peak > 0

    @property
    def latest(self) -> Motion | None:
        return self._motions[-1] if self._motions else None

    def push(self, mouth: Mouth) -> Movement | None:
        """The movement that this mouth shows to be over, if any."""
        self._faceless |= mouth.crop is None
        longest_s = _LONGEST_BLINK_S if self._faceless else LONGEST_STEP_S
        broken = self.latest and mouth.time_s - self.latest.time_s > longest_s
        cut = self.interrupt() if broken else None
        if mouth.crop is None:
            self._meter.interrupt()
            return cut
        self._faceless = False
        motion = self._meter.measure(mouth.time_s, mouth.crop, mouth.window or _NOWHERE)
        self._motions.append(motion)
        if motion.amount > self._level(motion.noise):
            self._peak = max(self._peak, motion.amount)
            self._moved_s, self._held = motion.time_s, False
        kept_s = self.longest_s if self.moving else _LEAD_S
        while self._motions[0].time_s < motion.time_s - kept_s:
            self._motions.popleft()
            self._severed &= self.moving
        return self._if_over(motion.time_s - self._moved_s) if self.moving else cut

    def flush(self) -> Movement | None:
        """The movement in progress, however it ends."""
        movement = Movement(list(self._motions)) if self.moving and not self._severed else None
        self._severed &= not self._motions
        self._meter.interrupt()
        self._motions.clear()
        self._peak = 0.0
        return movement

    def interrupt(self) -> Movement | None:
        """Half a word would be misread, so only a movement that had come to rest is given."""
        movement = self.flush()
        if not movement:
            return None
        quiet_s = movement.motions[-1].time_s - self._moved_s
        # Variable-rate video may hold no frames of rest, so lips back in their shape count too.
        if quiet_s >= _LEAST_QUIET_S or (not self._faceless and movement.gap < _RETURNED_GAP):
            return movement
        self._severed = self._faceless
        return None

    def _level(self, noise: float) -> float:
        if self.moving:
            return max(_QUIET, _QUIET_OVER_NOISE * noise, _QUIET_SHARE * self._peak)
        return max(_ONSET, _ONSET_OVER_NOISE * noise)

    def _if_over(self, quiet_s: float) -> Movement | None:
        if quiet_s < self._wait_s + (_HELD_S if self._held else 0):
            return None
        movement = Movement(list(self._motions))
        # Lips that have only opened may be holding a vowel. No word is kept waiting by this.
        if not self._held and movement.is_large and movement.is_one_way:
            self._held = True
            return None
        self._peak = 0.0
        while self._motions[0].time_s <= self._moved_s:
            self._motions.popleft()
        severed, self._severed = self._severed, False
        return None if severed else movement
