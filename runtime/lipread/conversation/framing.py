"""Whether the face is seen well enough for a take."""

from collections import deque

from lipread.face.mouths import Mouth
from lipread.face.seen import is_undecided
from lipread.profiles.takes import MAX_TAKE_S
from lipread.segment.gate import FACE_LOST
from lipread.segment.utterance import Utterance

LEAST_FACE_PX = 56
"""The side of the square around the face. Just below it, the face is not found at all."""

NO_FACE = "no face in view; look at the camera"
TOO_SMALL = "the face is too small; move closer to the camera"
WHICH_FACE = "several people are in view; choose whose face to follow"


class Framing:
    """A `live` person can be asked which of several faces is theirs."""

    def __init__(self, *, live: bool = True) -> None:
        self._live = live
        self.advice: str | None = None
        """What is wrong with the picture at this moment."""
        self._troubles: deque[tuple[float, str]] = deque()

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
        start_s, end_s = utterance.start_s, utterance.end_s
        troubles = [trouble for time_s, trouble in self._troubles if start_s <= time_s <= end_s]
        if NO_FACE in troubles:
            return FACE_LOST
        return troubles[0] if troubles else None
