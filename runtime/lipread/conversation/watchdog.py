"""Tell systemd that listening has started, and that frames still get through."""

import contextlib
import socket
import time

from lipread.outputs.observer import Observer
from lipread.pipeline import Moment

_FEED_EVERY_S = 1.0


class Watchdog(Observer):
    """A `patient` one also vouches for the time before the first frame and after a file's end.

    Then a page stays up without a camera, though a camera that dies still restarts it.
    """

    def __init__(self, address: str, *, patient: bool) -> None:
        """`address` is NOTIFY_SOCKET, where a leading "@" stands for the abstract namespace."""
        self._patient = self._idle = patient
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._due_s = 0.0

    def on_start(self, live: bool) -> None:
        self._notify(b"READY=1")

    def on_moment(self, moment: Moment) -> None:
        self._idle = False
        self._feed()

    def check(self) -> None:
        if self._idle:
            self._feed()

    def finish(self) -> None:
        self._idle = self._patient

    def close(self) -> None:
        self._socket.close()

    def _feed(self) -> None:
        if (now_s := time.monotonic()) >= self._due_s:
            self._due_s = now_s + _FEED_EVERY_S
            self._notify(b"WATCHDOG=1")

    def _notify(self, message: bytes) -> None:
        with contextlib.suppress(OSError):  # If these keep failing, systemd restarts the service.
            self._socket.sendto(message, self._address)
