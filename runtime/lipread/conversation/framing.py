"""Whether the face is seen well enough for a take."""

import math
from collections import deque

from lipread.face.mouths import Mouth
from lipread.face.seen import is_undecided
from lipread.pipeline import Moment
from lipread.profiles.takes import MAX_TAKE_S
from lipread.segment.movement import MAX_UTTERANCE_S
from lipread.segment.utterance import Utterance

LEAST_FACE_PX = 56
"""The side of the square around the face. Just below it, the face is not found at all."""
_LEAST_TRY_S = 0.7
"""A shorter movement that the gate lets go is a twitch, and not worth a remark."""

NO_FACE = "no face in view; look at the camera"
FACE_LOST = "the face was lost; keep it in view and uncovered"
TOO_SMALL = "the face is too small; move closer to the camera"
WHICH_FACE = "several people are in view; choose whose face to follow"
TOO_LONG = "that was too long; say only the prompt, then keep still"
UNCLEAR = "that did not look like a word; keep your head still and move your lips clearly"


class Framing:
    """A `live` person can be asked which of several faces is theirs."""

    def __init__(self, *, live: bool = True) -> None:
        self._live = live
        self.advice: str | None = None
        """What is wrong with the picture at this moment."""
        self._troubles: deque[tuple[float, str]] = deque()
        self._moving_since_s: float | None = None

    def note(self, mouth: Mouth) -> None:
        small = mouth.face and abs(mouth.face.window.across) < LEAST_FACE_PX
        self.advice = NO_FACE if mouth.crop is None else TOO_SMALL if small else None
        if self._live and is_undecided(mouth.faces):
            self.advice = WHICH_FACE
        if self.advice:
            self._troubles.append((mouth.time_s, self.advice))
        while self._troubles and not 0 <= mouth.time_s - self._troubles[0][0] < 2 * MAX_TAKE_S:
            self._troubles.popleft()

    def problem_with(self, utterance: Utterance) -> str | None:
        return self._problem_between(utterance.start_s, utterance.end_s)

    def abandoned(self, moment: Moment) -> str | None:
        """Why a movement has just ended without a result, if one has."""
        since_s, now_s = self._moving_since_s, moment.mouth.time_s
        if moment.speaking:
            self._moving_since_s = now_s if since_s is None else since_s
            return None
        self._moving_since_s = None
        if since_s is None or moment.results:
            return None
        if self._problem_between(since_s, math.inf) == FACE_LOST:
            return FACE_LOST
        if now_s - since_s > MAX_UTTERANCE_S:
            return TOO_LONG
        return UNCLEAR if now_s - since_s >= _LEAST_TRY_S else None

    def _problem_between(self, start_s: float, end_s: float) -> str | None:
        troubles = [trouble for time_s, trouble in self._troubles if start_s <= time_s <= end_s]
        if NO_FACE in troubles:
            return FACE_LOST
        return troubles[0] if troubles else None
