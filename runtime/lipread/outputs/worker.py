"""Do an output's work on a thread, so that a slow or failing one never stalls reading."""

import logging
import threading
from collections import deque
from collections.abc import Callable

from lipread.common.errors import LipreadError

_log = logging.getLogger(__name__)


class Worker:
    """Runs jobs in order. A job that raises LipreadError is reported, and the next one runs.

    Anything else that a job raises kills the worker, and `check` passes that on.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.backlog: int | None = None
        """How many jobs may wait. Past that the oldest is dropped: it would come too late."""
        self._jobs: deque[Callable[[], None]] = deque()
        self._changed = threading.Condition()
        self._busy = self._closed = self._overrun = False
        self._death: Exception | None = None
        threading.Thread(target=self._run, name=name, daemon=True).start()

    def submit(self, job: Callable[[], None]) -> None:
        with self._changed:
            self._jobs.append(job)
            overrun = self.backlog is not None and len(self._jobs) > self.backlog
            if overrun:
                self._jobs.popleft()
            newly_overrun, self._overrun = overrun and not self._overrun, overrun
            self._changed.notify_all()
        if newly_overrun:
            _log.warning("%s cannot keep up, and skips its oldest work", self.name)

    def check(self) -> None:
        if isinstance(self._death, BrokenPipeError):
            raise self._death
        if self._death:
            raise LipreadError(f"{self.name} has died: {self._death!r}") from self._death

    def wait(self, timeout_s: float | None = None) -> None:
        """Until no job is left."""
        with self._changed:
            self._changed.wait_for(lambda: self._death or not (self._jobs or self._busy), timeout_s)

    def close(self) -> None:
        """Abandon the jobs that have not started."""
        with self._changed:
            self._closed = True
            self._jobs.clear()
            self._changed.notify_all()

    def _run(self) -> None:
        while not self._death and (job := self._next_job()):
            try:
                job()
            except LipreadError as error:
                _log.warning("%s: %s", self.name, error)
            except Exception as error:
                self._death = error
            with self._changed:
                self._busy = False
                self._changed.notify_all()

    def _next_job(self) -> Callable[[], None] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._jobs or self._closed)
            self._busy = not self._closed
            return self._jobs.popleft() if self._busy else None
