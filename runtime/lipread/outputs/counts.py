"""Count each day's words, questions and unknowns, where a carer has asked for that."""

from functools import partial

from lipread.outputs.failures import Fail
from lipread.outputs.observer import Observer, Outcome
from lipread.outputs.worker import Worker
from lipread.pipeline import Heard
from lipread.profiles.habits import Counted, Habits


class Counts(Observer):
    def __init__(self, habits: Habits, fail: Fail) -> None:
        self._habits, self._worker = habits, Worker("counting", fail)

    def on_reading(self, heard: Heard, outcome: Outcome) -> None:
        """A tapped word is not counted: it says nothing of how well the lips are read."""
        if outcome.asks:
            self._count("questions")
        elif outcome.acts:
            self._count("words")
        elif heard.reading.word is None:
            self._count("unknowns")

    def finish(self) -> None:
        self._worker.wait()

    def close(self) -> None:
        self._worker.wait(timeout_s=1.0)
        self._worker.close()

    def _count(self, kind: Counted) -> None:
        if self._habits.is_counting:
            self._worker.submit(partial(self._habits.count, kind))
