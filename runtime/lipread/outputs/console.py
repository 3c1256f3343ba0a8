"""Standard output and error, with a status line that stays below what is printed."""

import io
import logging
import os
import shutil
import sys
from functools import partial
from typing import TextIO

import click

from lipread.common.words import printable
from lipread.outputs.worker import Worker

_LIVE_BACKLOG = 1000
_ERASE_LINE = "\r\x1b[K"
_WRAP_OFF, _WRAP_ON = "\x1b[?7l", "\x1b[?7h"


class Console(logging.Handler):
    """Writes on a thread, since a pipe that nobody reads blocks. Shows lipread's log as well."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._out, self._err = _private_copy(sys.stdout), _private_copy(sys.stderr)
        self.has_status = self._err.isatty() and os.environ.get("TERM") != "dumb"
        self._status = ""
        self._status_due = False
        self.worker = Worker("printing")
        logging.getLogger("lipread").addHandler(self)

    def limit_backlog(self) -> None:
        self.worker.backlog = _LIVE_BACKLOG

    def result(self, line: str) -> None:
        self.worker.submit(partial(self._print, line, self._out))

    def remark(self, line: str) -> None:
        self.worker.submit(partial(self._print, line, self._err))

    def status(self, line: str) -> None:
        if self.has_status and line != self._status:
            self._status = line
            if not self._status_due:
                self._status_due = True
                self.worker.submit(self._draw_status)

    def emit(self, record: logging.LogRecord) -> None:
        self.remark(record.getMessage())

    def end(self) -> None:
        logging.getLogger("lipread").removeHandler(self)
        self.status("")
        self.worker.wait(timeout_s=1.0)
        self.worker.close()

    def _print(self, line: str, stream: TextIO) -> None:
        if self.has_status:
            click.echo(_ERASE_LINE, self._err, nl=False)
        click.echo(printable(line), stream)
        if self.has_status:
            self._draw_status()

    def _draw_status(self) -> None:
        self._status_due = False
        # A line that wrapped could not be erased, and some letters are two columns wide.
        line = printable(self._status)[: shutil.get_terminal_size().columns - 1]
        click.echo(f"{_ERASE_LINE}{_WRAP_OFF}{line}{_WRAP_ON}", self._err, nl=False)


def _private_copy(stream: TextIO) -> TextIO:
    """The same stream on a new descriptor, which stays open for the life of the process.

    Loading a graph mutes descriptor 2 for a moment. And Python aborts on exit if a thread is
    stuck in a write to sys.stdout itself.
    """
    try:
        descriptor = os.dup(stream.fileno())
    except io.UnsupportedOperation:  # It is in memory.
        return stream
    raw = io.FileIO(descriptor, "w", closefd=False)
    return io.TextIOWrapper(raw, stream.encoding, "backslashreplace", write_through=True)
