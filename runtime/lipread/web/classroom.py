"""A lesson given through the page."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from lipread.common.errors import LipreadError
from lipread.conversation.lesson import Lesson
from lipread.outputs.observer import Observer
from lipread.outputs.worker import Worker
from lipread.pipeline import Moment
from lipread.web.words import ServedWords

UNWATCHED_S = 10.0
"""A lesson that nobody attends must not leave the user unheard."""
_BACKLOG_FRAMES = 150


class Classroom(Observer):
    """Stores and learns takes on a thread of its own, since a memory card can be slow."""

    def __init__(self, words: ServedWords) -> None:
        self._words = words
        self._worker = Worker("teaching")
        self._lock = threading.Lock()
        self._lesson: Lesson | None = None
        self._watched_s = time.monotonic()
        self._held = self._live = False
        self._shown: tuple[str | None, int] | None = None
        self._progress: dict[str, Any] | None = None
        """A copy, so that showing it never waits for a take to be stored."""
        self.took_moment = False
        """Whether the latest moment went to the lesson."""

    def start(self, words: Sequence[str], takes: int, ignore: int, *, shuffle: bool) -> None:
        lesson = Lesson(words, self._words.add, takes, ignore=ignore, shuffle=shuffle)
        with self._lock:
            self._lesson, self._progress, self._shown = lesson, lesson.to_json(), None
            self.resume()

    def hold(self) -> None:
        """Listen again, and keep the lesson's place."""
        self._held = True

    def resume(self) -> None:
        self._watched_s, self._held = time.monotonic(), False

    def skip(self) -> None:
        with self._changing() as lesson:
            lesson.skip()

    def undo(self) -> None:
        with self._changing() as lesson:
            if take := lesson.undo():
                self._words.discard(take)

    def stop(self) -> None:
        """The takes so far are kept."""
        with self._lock:
            self._words.catch_up()
            self._lesson = self._progress = None

    def show(self) -> dict[str, Any] | None:
        """The progress, for a page. Asking for it is what keeps the lesson going."""
        self._watched_s = time.monotonic()
        if not (progress := self._progress):
            return None
        self._shown = progress["prompt"], progress["done"]
        return {"error": None, "held": self._held} | progress

    def on_start(self, live: bool) -> None:
        self._live = live
        self._worker.backlog = _BACKLOG_FRAMES if live else None

    def on_moment(self, moment: Moment) -> None:
        self.took_moment = self._running
        if self.took_moment:
            self._worker.submit(partial(self._step, self._lesson, moment))

    def check(self) -> None:
        self._worker.check()
        now_s = time.monotonic()
        if now_s - self._watched_s > UNWATCHED_S:
            self.hold()

    def finish(self) -> None:
        self._worker.wait()
        with self._lock:
            self._end("the video has ended")

    def leave(self) -> None:
        """Let the take that is being stored reach the disk."""
        self._worker.close()
        self._worker.wait(timeout_s=5.0)

    @property
    def _running(self) -> bool:
        return self._lesson is not None and not self._held

    def _step(self, lesson: Lesson | None, moment: Moment) -> None:
        with self._lock:
            if not lesson or lesson is not self._lesson:
                return
            # While the page is stuck on an earlier prompt, that is the one being answered.
            if self._live and self._shown != (lesson.prompt, lesson.done):
                moment = replace(moment, results=())
            try:
                lesson.step(moment)
                self._publish(lesson)
            except (LipreadError, OSError) as error:
                self._end(str(error))

    @contextmanager
    def _changing(self) -> Iterator[Lesson]:
        with self._lock:
            if not (lesson := self._lesson):
                raise LipreadError("no lesson is running")
            yield lesson
            self._publish(lesson)

    def _publish(self, lesson: Lesson) -> None:
        if lesson.finished:
            self._progress = lesson.to_json() | {"finished": False, "learning": True}
            self._end(None)
        else:
            self._progress = lesson.to_json()

    def _end(self, error: str | None) -> None:
        """The words are learnt first, so that the next thing said is read with them."""
        if not (lesson := self._lesson):
            return
        try:
            self._words.catch_up()
        except LipreadError as failure:
            error = error or str(failure)
        self._lesson = None
        self._progress = lesson.to_json() | {"finished": True, "error": error}
