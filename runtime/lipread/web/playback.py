"""What `serve` needs of a source that is no working camera."""

import time

from lipread.conversation.watchdog import Watchdog
from lipread.outputs.observer import Observer
from lipread.pipeline import Moment


class Pacer(Observer):
    """Holds a file to its own pace, so that it can be watched. A camera is never held."""

    def __init__(self) -> None:
        self._live = True
        self._zero_s: float | None = None

    def on_start(self, live: bool) -> None:
        self._live = live

    def on_moment(self, moment: Moment) -> None:
        if self._live:
            return
        now_s = time.monotonic()
        if self._zero_s is None:
            self._zero_s = now_s - moment.frame.time_s
        time.sleep(max(0.0, self._zero_s + moment.frame.time_s - now_s))


class IdleWatchdog(Watchdog):
    """Keeps systemd from restarting the page every minute when no frames are to be expected.

    That is before the first frame and after a file's end. A camera that dies still restarts it.
    """

    _idle = True

    def on_start(self, live: bool) -> None:
        """The loop's own watchdog reports it."""

    def on_moment(self, moment: Moment) -> None:
        self._idle = False

    def finish(self) -> None:
        self._idle = True

    def check(self) -> None:
        if self._idle:
            self._notify(b"WATCHDOG=1")

    def close(self) -> None:
        """It outlives the loop."""
