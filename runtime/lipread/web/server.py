"""Run the application on threads of its own."""

import json
import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask

from lipread.web.uploads import MAX_UPLOAD_BYTES, MAX_WAITING, TOO_LARGE

_THREADS = MAX_WAITING + 8
"""The page still answers while the most uploads wait their turn."""
_IDLE_CONNECTION_S = 30


class _JsonError(ErrorTask):
    """What waitress refuses by itself is answered as the application would answer it."""

    def execute(self) -> None:
        refused: Any = self.request
        error = refused.error
        body = json.dumps({"error": TOO_LARGE if error.code == 413 else error.body}).encode()
        self.status = f"{error.code} {error.reason}"
        self.response_headers = [("Content-Type", "application/json"), ("Connection", "close")]
        self.close_on_finish, self.content_length = True, len(body)
        self.write(body)


class _Channel(HTTPChannel):
    error_task_class = _JsonError

    def send_continue(self) -> None:
        """Waitress would invite a body that it already knows to be too large."""
        if not (self.request and self.request.error):
            super().send_continue()


@contextmanager
def serving(app: Flask, listener: socket.socket) -> Iterator[threading.Thread]:
    """Waitress buffers whole requests and answers, so a slow client holds no thread."""
    logging.getLogger("waitress").setLevel(logging.ERROR)  # It warns of every short queue.
    channels: dict[int, Any] = {}
    server: Any = create_server(
        app,
        channels,
        sockets=[listener],
        threads=_THREADS,
        max_request_body_size=MAX_UPLOAD_BYTES + 1,
        channel_timeout=_IDLE_CONNECTION_S,
        ident="lipread",
    )
    server.channel_class = _Channel
    thread = threading.Thread(target=server.run, name="web", daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
        thread.join()
