"""The one state machine: whether an utterance is a take, a word, an answer or nothing."""

import math
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from lipread.common.errors import LipreadError
from lipread.conversation.clock import Clock
from lipread.conversation.dialogue import Dialogue
from lipread.conversation.lesson import Lesson
from lipread.conversation.showing import Showing
from lipread.outputs.actions import Actions
from lipread.outputs.failures import Failure
from lipread.outputs.observer import Observer, State, as_one
from lipread.pipeline import Dropped, Moment


class Conversation:
    """It is paused, giving a lesson, or listening. Any thread may use it.

    An utterance belongs to the state in which it began, and to no later one. A take is stored on
    the frames' thread, while no prompt is showing, so the next prompt means that it is safe.
    """

    def __init__(self, actions: Actions, clock: Clock | None = None) -> None:
        self.actions, self.clock = actions, clock or Clock()
        self._lock = threading.RLock()
        self.observers: list[Observer] = []
        self.outputs = as_one(self.observers, self._lock)
        self._dialogue = Dialogue(actions, self.outputs)
        self.paused = False
        self.lesson: Lesson | None = None
        """The latest. It may be on hold, or over."""
        self._showing: Showing | None = None
        """None unless a lesson is being given."""
        self._listening_since_s = -math.inf
        self._state: State | None = None
        self._posted: deque[Callable[[], None]] = deque()

    def step(self, moment: Moment) -> None:
        with self._changing():
            self.clock.note_frame(moment.frame.time_s)
            offset_s = self.clock.offset_s
            begun_s = max((result.start_s for result in moment.results), default=-math.inf)
            if self._showing and begun_s + offset_s > self._showing.until_s:
                self._listen_from(self._showing.until_s)
            if self.lesson and self._showing:
                shown_s = self._showing.since_s(self._turn_that_counts(self.lesson.turn))
                try:
                    self.lesson.step(moment, shown_s - offset_s)
                except (LipreadError, OSError) as error:
                    self.lesson.stop(str(error))
                return
            for result in moment.results:
                if self.paused or result.start_s + offset_s < self._listening_since_s:
                    continue
                if isinstance(result, Dropped):
                    self.outputs.on_dropped(result.reason)
                else:
                    self._dialogue.hear(result, result.start_s + offset_s, result.end_s + offset_s)

    def tick(self) -> None:
        """Call this often, with or without frames."""
        with self._changing():
            while self._posted:
                self._posted.popleft()()
            if self._showing and self._showing.has_lapsed(self.clock.now_s):
                self._listen_from(self._showing.until_s)

    def end_of_video(self) -> None:
        with self._changing():
            if self.lesson and not self.lesson.finished:
                self.lesson.abandon(
                    "the video ended before the lesson did, so its takes may not fit the prompts"
                )

    def fail(self, failure: Failure) -> None:
        """For an output's own thread, which must not wait for the outputs."""
        self._posted.append(lambda: self.outputs.on_failure(failure))

    def pause(self, paused: bool) -> None:
        with self._changing():
            if paused != self.paused:
                self.paused = paused
                self._listen_from(self.clock.now_s)

    def teach(self, lesson: Lesson, page: str, *, replace: bool = False) -> None:
        with self._changing():
            if self.lesson and not self.lesson.finished and not replace:
                raise LipreadError("another lesson is not finished; stop it first")
            self._lead(page)
            # What a page says of an earlier lesson must not count for this one.
            lesson.turn = self.lesson.turn + 1 if self.lesson else 0
            self.lesson = lesson

    def steer(self, change: Callable[[Lesson], None], turn: int, page: str) -> None:
        """Change the lesson and lead it from `page`, unless that page is behind the times."""
        with self._changing():
            if not self.lesson:
                raise LipreadError("there is no lesson")
            if turn == self.lesson.turn:
                self._lead(page)
                change(self.lesson)

    def stop_lesson(self) -> None:
        with self._changing():
            if self.lesson and not self.lesson.finished:
                self.lesson.stop()

    def note_showing(self, page: str, turn: int | None) -> None:
        """`page` has that turn's prompt in view. With None it has none, and the lesson waits."""
        with self._changing():
            if self._showing and self._showing.page == page:
                if turn is None:
                    self._listen_from(self.clock.now_s)
                else:
                    self._showing.note(self._turn_that_counts(turn), self.clock.now_s)

    def to_json(self) -> dict[str, Any]:
        with self._lock:
            leader = self._showing and self._showing.page
            question = self._dialogue.question
            is_open = question and self.clock.now_s <= question.deadline_s
            return {
                "paused": self.paused,
                "question": {"word": question.word, "confirm_with": question.confirming_word}
                if question and is_open
                else None,
                "lesson": self.lesson and self.lesson.to_json() | {"page": leader},
            }

    def _turn_that_counts(self, turn: int) -> int:
        """A recording does not wait for a page to catch up."""
        return turn if self.lesson and self.lesson.live else 0

    def _lead(self, page: str) -> None:
        if self.paused:
            raise LipreadError("lipread is paused; press Resume first")
        if not (self._showing and self._showing.page == page):
            self._showing = Showing(page, self.clock.now_s)
        self._dialogue.interrupt()

    def _listen_from(self, time_s: float) -> None:
        self._showing, self._listening_since_s = None, time_s
        self._dialogue.interrupt()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            finally:
                if self._showing and self.lesson and self.lesson.finished:
                    self._listen_from(self.clock.now_s)
                if (state := State(self.paused)) != self._state:
                    self._state = state
                    self.outputs.on_state(state)
