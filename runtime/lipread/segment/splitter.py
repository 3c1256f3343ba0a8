"""Cut a run of mouths into movements, at the pauses between them."""

import math
from collections import deque

from lipread.face.mouths import Mouth
from lipread.face.window import Window
from lipread.segment.motion import LAG_S, Motion, MotionMeter
from lipread.segment.movement import MAX_UTTERANCE_S, Movement

LONGEST_STEP_S = 0.5
"""Frames further apart than this do not belong to one movement."""

_ONSET, _ONSET_OVER_NOISE = 0.018, 3.0
_STIR, _STIR_OVER_NOISE = 0.011, 2.2
_STRONG_SHARE = 0.18
"""Of the movement's peak. Only this much keeps a movement going for long."""
_EASING_S = 0.2
"""Lips ease into a pause and out of it, so a fainter stir may put off the end by this much."""
_LEAD_S = 0.4
"""Kept from before the onset, for a soft start and for the shape of the lips at rest."""
_HELD_S = 0.6
_LONGEST_BLINK_S = 0.25
"""The face may be lost for this long within one movement."""
_LEAST_QUIET_S, _RETURNED_GAP = 0.1, 0.35
_ROUNDING_S = 0.001
_NOWHERE = Window(0j, 1 + 0j)


class Splitter:
    """Keeps the frames of one movement at most, and never more than `longest_s` of them."""

    def __init__(self, pause_s: float) -> None:
        self._pause_s = pause_s
        self.longest_s = _LEAD_S + MAX_UTTERANCE_S + _EASING_S + pause_s + _HELD_S
        self._meter = MotionMeter()
        self._motions: deque[Motion] = deque()
        self._peak = 0.0
        self._strong_s = self._stirred_s = -math.inf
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
        if mouth.crop is None or mouth.jumped:
            self._meter.interrupt()
        if mouth.crop is None:
            return cut
        self._faceless = False
        self._take(self._meter.measure(mouth.time_s, mouth.crop, mouth.window or _NOWHERE))
        return self._if_over(mouth.time_s) if self.moving else cut

    def flush(self) -> Movement | None:
        """The movement in progress, however it ends."""
        movement = Movement(list(self._motions)) if self._close() else None
        self._meter.interrupt()
        self._motions.clear()
        return movement

    def interrupt(self) -> Movement | None:
        """Half a word would be misread, so only a movement that had come to rest is given."""
        movement = self.flush()
        if not movement:
            return None
        quiet_s = movement.motions[-1].time_s - self._strong_s
        # Variable-rate video may hold no frames of rest, so lips back in their shape count too.
        if quiet_s >= _LEAST_QUIET_S or (not self._faceless and movement.gap < _RETURNED_GAP):
            return movement
        self._severed = self._faceless
        return None

    def _take(self, motion: Motion) -> None:
        self._motions.append(motion)
        if motion.amount > max(_STIR, _STIR_OVER_NOISE * motion.noise):
            self._stirred_s = motion.time_s
            onset = max(_ONSET, _ONSET_OVER_NOISE * motion.noise)
            if motion.amount > (_STRONG_SHARE * self._peak if self.moving else onset):
                self._peak = max(self._peak, motion.amount)
                self._strong_s, self._held = motion.time_s, False
        if self._forget_before(motion.time_s - (self.longest_s if self.moving else _LEAD_S)):
            self._severed &= self.moving

    def _if_over(self, time_s: float) -> Movement | None:
        quiet_s = time_s - min(self._stirred_s, self._strong_s + _EASING_S) - _ROUNDING_S
        if quiet_s <= self._pause_s + (_HELD_S if self._held else 0):
            return None
        movement = Movement(list(self._motions))
        # Lips that have only opened may be holding a vowel. No word is kept waiting by this.
        if not self._held and movement.is_large and movement.is_one_way:
            self._held = True
            return None
        self._forget_before(time_s - LAG_S)
        return movement if self._close() else None

    def _close(self) -> bool:
        """End the movement, and tell whether there was a whole one."""
        whole = self.moving and not self._severed
        self._peak, self._severed = 0.0, False
        return whole

    def _forget_before(self, time_s: float) -> bool:
        """Whether there was anything that old."""
        count = len(self._motions)
        while self._motions[0].time_s < time_s:
            self._motions.popleft()
        return len(self._motions) < count
