"""The one state machine: whether an utterance is a take, a word, an answer or nothing."""

import math
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from lipread.common.errors import LipreadError
from lipread.common.numbers import DIGITS
from lipread.conversation.clock import Clock
from lipread.conversation.dialogue import Dialogue, Learn
from lipread.conversation.lesson import Lesson
from lipread.conversation.showing import Showing
from lipread.outputs.actions import Actions
from lipread.outputs.failures import Failure
from lipread.outputs.observer import Observer, State, as_one
from lipread.pipeline import Dropped, Moment
from lipread.profiles.takes import MAX_TAKE_S
from lipread.recognise.reading import Candidate, Reading
from lipread.recognise.vocabulary import choose_words

_LONGEST_LAG_S = 2.0
"""Frames are never further behind the clock than this, unless they have stopped."""


class Conversation:
    """It is paused, giving a lesson, or listening. Any thread may use it.

    An utterance belongs to the state in which it began, and to no later one. A take is stored on
    the frames' thread, while no prompt is showing, so the next prompt means that it is safe.
    """

    def __init__(
        self, actions: Actions, words: Callable[[], tuple[str, ...]], learn: Learn | None = None
    ) -> None:
        """`words` gives the active vocabulary, and `learn` stores a confirmed guess."""
        self.actions, self.words, self.clock = actions, words, Clock()
        self._lock = threading.RLock()
        self.observers: list[Observer] = []
        self.outputs = as_one(self.observers, self._lock)
        self._dialogue = Dialogue(actions, words, self.outputs, learn)
        self.paused = False
        self.lesson: Lesson | None = None
        """The latest. It may be on hold, or over."""
        self._showing: Showing | None = None
        """None unless a lesson is being given."""
        self._listening_since_s = -math.inf
        self._state: State | None = None
        self._posted: deque[Callable[[], None]] = deque()

    def is_dictating(self) -> bool:
        return self._dialogue.dictation is not None

    def join(self, observer: Observer) -> None:
        """Add an output once the rest have started, and bring it up to date."""
        with self._changing():
            observer.on_start(True)
            observer.on_words(self.words())
            observer.on_state(self._state or State())
            self.observers.append(observer)

    def step(self, moment: Moment) -> None:
        with self._changing():
            self.clock.note_frame(moment.frame.time_s)
            offset_s = self.clock.offset_s
            begun_s = max((result.start_s for result in moment.results), default=-math.inf)
            if self._showing and begun_s + offset_s > self._showing.until_s:
                self._listen_from(self._showing.until_s)
            if self.lesson and self._showing:
                # A recording does not wait for a page to catch up.
                showing, live = self._showing, self.lesson.live
                shown_s = showing.since_s(self.lesson.turn) if live else showing.led_s
                try:
                    self.lesson.step(moment, shown_s - offset_s)
                except (LipreadError, OSError) as error:
                    self.lesson.stop(str(error))
                return
            for result in moment.results:
                start_s, end_s = result.start_s + offset_s, result.end_s + offset_s
                if self.paused or start_s < self._listening_since_s:
                    continue
                if isinstance(result, Dropped):
                    self._dialogue.miss(result, end_s)
                elif outcome := self._dialogue.hear(
                    result.reading, result.utterance, start_s, end_s
                ):
                    self.outputs.on_reading(result, outcome)
            self._dialogue.wait(moment.frame.time_s + offset_s, moment.speaking)

    @property
    def expected(self) -> str | None:
        """What the lesson asks for, while one is being given."""
        with self._lock:
            return self.lesson.expected if self.lesson and self._showing else None

    def tick(self) -> None:
        """Call this often, with or without frames."""
        with self._changing():
            while self._posted:
                self._posted.popleft()()
            if self._showing and self._showing.has_lapsed(self.clock.now_s):
                self._listen_from(self._showing.until_s)
            self._dialogue.wait(self.clock.now_s - _LONGEST_LAG_S, speaking=False)
            # What began in time may be long, and is only read once it has ended.
            self._dialogue.settle(self.clock.now_s - MAX_TAKE_S)

    def end_of_video(self) -> None:
        with self._changing():
            self._dialogue.interrupt()
            if self.lesson and not self.lesson.finished:
                self.lesson.abandon(
                    "the video ended before the lesson did, so its takes may not fit the prompts"
                )

    def fail(self, failure: Failure) -> None:
        """For an output's own thread, which must not wait for the outputs."""
        self._posted.append(lambda: self.outputs.on_failure(failure))

    def acknowledge(self) -> None:
        """Someone answers the alarm. As `fail`, it takes effect at the next `tick`."""
        self._posted.append(self._end_alarm)

    def tap(self, word: str) -> None:
        """As if the word had been read."""
        with self._changing():
            (word,) = choose_words([word], [*self.words(), *DIGITS * self.is_dictating()])
            reading, now_s = (
                Reading(word, 1.0, candidates=(Candidate(word, 1.0),)),
                self.clock.now_s,
            )
            self._check_not_paused()
            if self._showing:
                self._listen_from(now_s)
            if not self._dialogue.hear(reading, None, now_s, now_s):
                raise LipreadError("lipread is asleep; wake it first")

    def answer(self, word: str, yes: bool) -> None:
        """Answer the question about `word`, if that is still the open one."""
        with self._changing():
            question = self._dialogue.question_at(self.clock.now_s)
            if question and question.offer.word == word:
                self._dialogue.answer(question, yes, self.clock.now_s)
            elif (dictation := self._dialogue.dictation) and dictation.label == word:
                self._dialogue.answer_number(yes, self.clock.now_s)

    def cancel_alarm(self) -> None:
        with self._changing():
            if self._dialogue.alarm:
                self._dialogue.alarm = None
                self.outputs.on_cancelled()

    def wake(self) -> None:
        with self._changing():
            self._dialogue.asleep = False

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

    def note_showing(self, page: str, turn: int | None, for_s: float = 0.0) -> None:
        """`page` has had that turn's prompt in view `for_s`. With None, the lesson waits."""
        with self._changing():
            if self._showing and self._showing.page == page:
                if turn is None:
                    self._listen_from(self.clock.now_s)
                else:
                    self._showing.note(turn, for_s, self.clock.now_s)

    def to_json(self) -> dict[str, Any]:
        with self._lock:
            leader = self._showing and self._showing.page
            question = self._dialogue.question_at(self.clock.now_s)
            dictation = self._dialogue.dictation
            return vars(self._state or State()) | {
                "dictation": dictation
                and {
                    "word": dictation.label,
                    "yes": self._dialogue.confirmer_of(dictation),
                    "read_back": dictation.is_read_back,
                },
                "wake_word": self._dialogue.word_for("wake"),
                "question": question
                and {
                    "word": question.offer.word,
                    "yes": question.confirming_word or self._dialogue.word_for("yes"),
                },
                "lesson": self.lesson and self.lesson.to_json() | {"page": leader},
            }

    def _lead(self, page: str) -> None:
        self._check_not_paused()
        if not (self._showing and self._showing.page == page):
            self._showing = Showing(page, self.clock.now_s)
        self._dialogue.interrupt()

    def _check_not_paused(self) -> None:
        if self.paused:
            raise LipreadError("lipread is paused; press Resume first")

    def _end_alarm(self) -> None:
        if self._dialogue.alarm:
            with self._changing():
                self._dialogue.alarm = None
            self.outputs.on_acknowledged()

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
                dialogue = self._dialogue
                if (state := State(self.paused, dialogue.asleep, dialogue.alarm)) != self._state:
                    self._state = state
                    self.outputs.on_state(state)
