"""Prompt for takes and judge each one. A terminal, a web page and `record` all drive this."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from lipread.common.errors import LipreadError
from lipread.common.words import word_key
from lipread.conversation.framing import Framing
from lipread.conversation.prompts import Prompt
from lipread.pipeline import Dropped, Moment, Result
from lipread.segment.gate import FACE_LOST, NOT_SPEECH
from lipread.segment.utterance import Utterance

TOO_EARLY = "that began before the prompt appeared; wait for it"
_LEAST_TRY_S = 0.5
"""A shorter movement that the gate lets go is a twitch, and not worth a remark."""
_IGNORED_AFTER_S = 8.0
"""What is to be ignored may never look like speech at all, and then nothing marks its end."""


class Takes(Protocol):
    """Where a lesson's takes go. A word of None stands for something to ignore."""

    def keep(self, word: str | None, utterance: Utterance) -> str | None:
        """A name for the take, or None if the very same one was there before."""

    def discard(self, take: str) -> None:
        """It may be gone already."""

    def resembled(self, word: str | None, utterance: Utterance) -> str | None:
        """Another word that this looks far more like."""


@dataclass(frozen=True)
class Attempt:
    prompt: Prompt
    utterance: Utterance | None = None
    problem: str | None = None
    """Why it was not kept."""
    resembles: str | None = None
    take: str | None = None
    """The name that this lesson kept it under."""


class Lesson:
    """A `live` person answers the prompts. A recording says its words whatever is showing.

    A take that looks like another word is kept only if the next try looks the same, or on
    `keep_anyway`.
    """

    def __init__(self, prompts: Sequence[Prompt], takes: Takes, *, live: bool = True) -> None:
        self.takes, self.live, self.framing = takes, live, Framing()
        self._prompts = deque(prompts)
        self._asked_s: float | None = None
        self._reversible: tuple[str, Attempt] | None = None
        self.turn = 0
        """Rises whenever the prompt is replaced, even by the same word."""
        self.kept: list[Attempt] = []
        self.last: Attempt | None = None
        self.stopped = False
        self.error: str | None = None

    @property
    def finished(self) -> bool:
        return self.stopped or not self._prompts

    @property
    def prompt(self) -> str | None:
        """The word to say now. None asks for a movement to ignore, unless the lesson is over."""
        return None if self.finished else self._prompts[0].word

    @property
    def expected(self) -> str:
        """For `Pipeline.expect`. A recording may go straight on, so no halt is waited out."""
        return (self.live and self.prompt) or ""

    @property
    def manner(self) -> str | None:
        """How to say it, where that is not as usual."""
        return None if self.finished else self._prompts[0].manner

    @property
    def done(self) -> int:
        return len(self.kept)

    @property
    def total(self) -> int:
        return len(self.kept) + len(self._prompts)

    def will_ask_for(self, word: str | None) -> bool:
        key = word and word_key(word)
        due = () if self.stopped else tuple(self._prompts)
        return any(key == (prompt.word and word_key(prompt.word)) for prompt in due)

    def step(self, moment: Moment, shown_s: float | None = None) -> Attempt | None:
        """Take the next moment, and return the attempt that it ends, if any.

        The prompt has been showing since `shown_s`, or else since the first step that had it.
        """
        now_s, turn, attempt = moment.mouth.time_s, self.turn, None
        # A caller's camera may start its clock afresh.
        if self._asked_s is None or now_s < self._asked_s:
            self._asked_s = now_s if self.live else -math.inf
        shown_s = self._asked_s if shown_s is None else shown_s
        self.framing.note(moment.mouth)
        results = [result for result in moment.results if not _is_twitch(result)]
        is_idle = not (results or moment.speaking or self.framing.advice)
        if self.live and self.prompt is None and is_idle and now_s - shown_s > _IGNORED_AFTER_S:
            results = [Dropped(now_s, now_s, NOT_SPEECH)]
        for result in results:
            if not self.finished and (self.turn == turn or not self.live):
                attempt = self.last = self._judge(result, shown_s)
        return attempt

    def skip(self) -> None:
        """Drop the prompt that is showing."""
        if not self.finished:
            skipped = Attempt(self._prompts.popleft())
            self._next_turn(("skip", skipped))

    def redo(self) -> None:
        """Delete this lesson's last take, and ask for it again, also after the lesson's end."""
        if not self.kept:
            raise LipreadError("this lesson has no take to redo")
        if take := self.kept[-1].take:
            self.takes.discard(take)
        attempt = self.kept.pop()
        self._prompts.appendleft(attempt.prompt)
        self.stopped, self.error = False, None
        self._next_turn(("redo", attempt))

    def undo(self) -> None:
        """Reverse the skip or redo that came last."""
        if not self._reversible:
            raise LipreadError("there is nothing to undo")
        kind, attempt = self._reversible
        if kind == "redo":
            self._keep(attempt)
        else:
            self._prompts.appendleft(attempt.prompt)
            self._next_turn()

    def keep_anyway(self) -> None:
        """Keep the take that has just been questioned."""
        if not (self.last and self.last.resembles) or self.finished:
            raise LipreadError("no take is waiting for an answer")
        self._keep(self.last)

    def stop(self, error: str | None = None) -> None:
        """The takes so far stay."""
        self.stopped, self.error = True, error
        self._next_turn()

    def abandon(self, error: str) -> None:
        """Stop, and delete this lesson's takes."""
        while self.kept:
            self.redo()
        self.stop(error)

    def to_json(self) -> dict[str, Any]:
        return {
            "turn": self.turn,
            "prompt": self.prompt,
            "manner": self.manner,
            "done": self.done,
            "total": self.total,
            "finished": self.finished,
            "error": self.error,
            "advice": self.framing.advice,
            "retake": self.last and self.last.problem,
            "resembles": self.last and self.last.resembles,
            "undo": self._reversible and self._reversible[0],
        }

    def _judge(self, result: Result, shown_s: float) -> Attempt:
        prompt = self._prompts[0]
        if result.start_s < shown_s:
            return Attempt(prompt, problem=TOO_EARLY)
        if isinstance(result, Dropped):
            if prompt.word is not None or result.reason == FACE_LOST:
                return Attempt(prompt, problem=result.reason)
            self._prompts.popleft()  # This movement is ignored already, and needs no example.
            self._next_turn()
            return Attempt(prompt)
        attempt = Attempt(prompt, result.utterance)
        if problem := self.framing.problem_with(result.utterance):
            return replace(attempt, problem=problem)
        other = self.takes.resembled(prompt.word, result.utterance)
        if other and not (self.live and self.last and self.last.resembles == other):
            problem = f'that looked like "{other}", and is not kept'
            if self.live:
                return replace(attempt, problem=problem, resembles=other)
            self._prompts.popleft()  # A recording cannot say it again.
            self._next_turn()
            return replace(attempt, problem=problem)
        return self._keep(attempt)

    def _keep(self, attempt: Attempt) -> Attempt:
        assert attempt.utterance
        take = self.takes.keep(attempt.prompt.word, attempt.utterance)
        self.kept.append(Attempt(self._prompts.popleft(), attempt.utterance, take=take))
        self._next_turn()
        return self.kept[-1]

    def _next_turn(self, reversible: tuple[str, Attempt] | None = None) -> None:
        self.turn += 1
        self._reversible, self._asked_s, self.last = reversible, None, None


def _is_twitch(result: Result) -> bool:
    is_short = result.end_s - result.start_s < _LEAST_TRY_S
    return isinstance(result, Dropped) and not result.was_try and is_short
