"""Do an output's work on a thread, so that a slow or failing one never stalls reading."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from lipread.common.errors import LipreadError
from lipread.outputs.failures import Fail, Failure

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Job:
    run: Callable[[], None]
    word: str | None
    since_s: float = field(default_factory=time.monotonic)


class Worker:
    """Runs jobs in order. A job that raises LipreadError is reported, and the next one runs.

    Anything else that a job raises kills the worker, and `check` passes that on.
    """

    def __init__(self, name: str, fail: Fail = lambda failure: _log.warning("%s", failure)) -> None:
        self.name, self._fail = name, fail
        self.backlog: int | None = None
        """How many jobs may wait. Past that the oldest is dropped."""
        self.patience_s: float | None = None
        """How long a job may wait. Past that it is dropped: a late action is a wrong one."""
        self._jobs: deque[_Job] = deque()
        self._changed = threading.Condition()
        self._busy = self._closed = self._overrun = False
        self._death: Exception | None = None
        threading.Thread(target=self._run, name=name, daemon=True).start()

    @property
    def is_idle(self) -> bool:
        with self._changed:
            return not (self._jobs or self._busy)

    def submit(self, job: Callable[[], None], word: str | None = None) -> None:
        """`word` is what the job acts on."""
        with self._changed:
            self._jobs.append(_Job(job, word))
            overrun = self.backlog is not None and len(self._jobs) > self.backlog
            if overrun:
                self._jobs.popleft()
            newly_overrun, self._overrun = overrun and not self._overrun, overrun
            self._changed.notify_all()
        if newly_overrun:
            self._fail(Failure(None, self.name, "it cannot keep up, and skips its oldest work"))

    def withdraw(self, word: str | None = None) -> None:
        """Abandon the jobs that have not started: those for `word`, or all."""
        with self._changed:
            self._jobs = deque(job for job in self._jobs if word not in (None, job.word))
            self._changed.notify_all()

    def check(self) -> None:
        with self._changed:
            self._drop_stale()  # The user should hear of it now, and not when a stuck job ends.
        if isinstance(self._death, BrokenPipeError):
            raise self._death
        if self._death:
            raise LipreadError(f"{self.name} has died: {self._death!r}") from self._death

    def wait(self, timeout_s: float | None = None) -> None:
        """Until no job is left."""
        with self._changed:
            self._changed.wait_for(lambda: self._death or self.is_idle, timeout_s)

    def close(self) -> None:
        self._closed = True
        self.withdraw()

    def _run(self) -> None:
        while not self._death and (job := self._next_job()):
            try:
                job.run()
            except LipreadError as error:
                self._fail(Failure(job.word, self.name, str(error)))
            except Exception as error:
                self._death = error
            with self._changed:
                self._busy = False
                self._changed.notify_all()

    def _next_job(self) -> _Job | None:
        with self._changed:
            self._drop_stale()
            self._changed.wait_for(lambda: self._jobs or self._closed)
            self._busy = not self._closed
            return self._jobs.popleft() if self._busy else None

    def _drop_stale(self) -> None:
        limit_s = self.patience_s
        while limit_s and self._jobs and time.monotonic() - self._jobs[0].since_s > limit_s:
            if (word := self._jobs.popleft().word) is not None:
                reason = f"a word was dropped, since it waited {limit_s:g} s for an earlier one"
                self._fail(Failure(word, self.name, reason))
            self._changed.notify_all()
