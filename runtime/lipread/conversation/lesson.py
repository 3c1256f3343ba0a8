"""Prompt for takes and judge each one. A terminal, a web page and `record` all drive this."""

import random
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from lipread.common.errors import WrongCallError
from lipread.face.mouths import Mouth
from lipread.pipeline import Moment
from lipread.profiles.names import checked_word
from lipread.segment.movement import MAX_UTTERANCE_S
from lipread.segment.utterance import CONTEXT_S, Utterance

DEFAULT_TAKES = 5
MAX_TAKES_A_WORD = 100
LEAST_FACE_PX = 56
"""The side of the square around the face. Just below it, the face is not found at all."""
_LEAST_TRY_S = 0.7
"""A shorter movement that the gate lets go is a twitch, and not worth a remark."""

NO_FACE = "no face in view; look at the camera"
FACE_LOST = "the face was lost; keep it in view and uncovered"
TOO_SMALL = "the face is too small; move closer to the camera"
TOO_LONG = "that was too long; say only the prompt, then keep still"
UNCLEAR = "that did not look like a word; keep your head still and move your lips clearly"

Keep = Callable[[str | None, Utterance], str]
"""Stores a take of a word, or of something to ignore, and returns a name for it."""


@dataclass(frozen=True)
class Attempt:
    word: str | None
    problem: str | None = None
    """Why it must be said again, or None if the lesson moves on."""
    take: str | None = None
    """The name that it was kept under."""


class Lesson:
    """Asks for each word once a round, for `takes` rounds, then for `ignore` other movements.

    Rounds are shuffled so that a change of pose or light does not come to stand for a word.
    """

    def __init__(
        self,
        words: Sequence[str],
        keep: Keep,
        takes: int = DEFAULT_TAKES,
        *,
        ignore: int = 0,
        shuffle: bool = True,
    ) -> None:
        if isinstance(words, str) or not (words or ignore):
            raise WrongCallError("a lesson needs a list of at least one word")
        for name, count, least in (("takes", takes, 1), ("ignore", ignore, 0)):
            if not (isinstance(count, int) and least <= count <= MAX_TAKES_A_WORD):
                raise WrongCallError(f"{name} must be from {least} to {MAX_TAKES_A_WORD}")
        distinct = list(dict.fromkeys(map(checked_word, words)))
        self._prompts = deque([*_rounds(distinct, takes, shuffle), *[None] * ignore])
        self._keep = keep
        self._asked_s: float | None = None
        self._troubles: deque[tuple[float, str]] = deque()
        self._moving_since_s: float | None = None
        self.kept: list[Attempt] = []
        self.last: Attempt | None = None
        self.advice: str | None = None
        """What is wrong with the picture at this moment."""

    @property
    def finished(self) -> bool:
        return not self._prompts

    @property
    def prompt(self) -> str | None:
        """The word to say now. None asks for a movement to ignore, unless the lesson is over."""
        return self._prompts[0] if self._prompts else None

    @property
    def done(self) -> int:
        return len(self.kept)

    @property
    def total(self) -> int:
        return len(self.kept) + len(self._prompts)

    def step(self, moment: Moment) -> Attempt | None:
        """Take the next moment, and return the attempt that it ends, if any."""
        if self.finished:
            return None
        now_s = moment.mouth.time_s
        utterance = moment.heard[-1].utterance if moment.heard else None
        # A camera that has been plugged in again may start its clock afresh.
        if self._asked_s is None or now_s < self._asked_s:
            self._asked_s = now_s
            self._troubles.clear()
        self._note_trouble(moment.mouth)
        if problem := self._abandoned(moment):
            if self.prompt is None and problem != FACE_LOST:
                self.skip()  # The gate ignores this movement already, so there is nothing to keep.
                return self._end(Attempt(None), now_s)
            return self._end(Attempt(self.prompt, problem), now_s)
        # What began before the prompt appeared is no answer to it.
        if not utterance or utterance.start_s < self._asked_s - CONTEXT_S:
            return None
        if problem := self._problem_with(utterance):
            return self._end(Attempt(self.prompt, problem), now_s)
        self.kept.append(Attempt(self.prompt, take=self._keep(self.prompt, utterance)))
        self._prompts.popleft()
        return self._end(self.kept[-1], now_s)

    def skip(self) -> None:
        """Drop the prompt that is showing."""
        if self._prompts:
            self._prompts.popleft()
        self._asked_s = self.last = None

    def undo(self) -> str | None:
        """Ask again for the last take that was kept. Returns its name, for you to delete it."""
        if not self.kept:
            return None
        attempt = self.kept.pop()
        self._prompts.appendleft(attempt.word)
        self._asked_s = self.last = None
        return attempt.take

    def to_json(self) -> dict[str, Any]:
        return {
            "prompt": self.prompt,
            "done": self.done,
            "total": self.total,
            "finished": self.finished,
            "advice": self.advice,
            "retake": self.last.problem if self.last else None,
        }

    def _end(self, attempt: Attempt, now_s: float) -> Attempt:
        self.last, self._asked_s = attempt, now_s
        return attempt

    def _note_trouble(self, mouth: Mouth) -> None:
        small = mouth.face and abs(mouth.face.window.across) < LEAST_FACE_PX
        self.advice = NO_FACE if mouth.crop is None else TOO_SMALL if small else None
        if self.advice:
            self._troubles.append((mouth.time_s, self.advice))
        while self._troubles and self._troubles[0][0] < mouth.time_s - 2 * MAX_UTTERANCE_S:
            self._troubles.popleft()

    def _problem_with(self, utterance: Utterance) -> str | None:
        start_s, end_s = utterance.start_s, utterance.end_s
        troubles = [trouble for time_s, trouble in self._troubles if start_s <= time_s <= end_s]
        if NO_FACE in troubles:
            return FACE_LOST
        return TOO_SMALL if troubles else None

    def _abandoned(self, moment: Moment) -> str | None:
        """Why a movement has just ended without an utterance, if one has."""
        since_s, now_s = self._moving_since_s, moment.mouth.time_s
        if moment.speaking:
            self._moving_since_s = now_s if since_s is None else since_s
            return None
        self._moving_since_s = None
        if since_s is None or moment.heard:
            return None
        if any(trouble == NO_FACE and time_s >= since_s for time_s, trouble in self._troubles):
            return FACE_LOST
        if now_s - since_s > MAX_UTTERANCE_S:
            return TOO_LONG
        return UNCLEAR if now_s - since_s >= _LEAST_TRY_S else None


def _rounds(words: list[str], count: int, shuffle: bool) -> list[str]:
    prompts: list[str] = []
    for _ in range(count):
        order = random.sample(words, len(words)) if shuffle else words
        # The same prompt twice running looks as if the take had been missed.
        prompts += order[::-1] if order and prompts[-1:] == order[:1] else order
    return prompts
