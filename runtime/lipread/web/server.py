"""Run the application on threads of its own."""

import json
import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

from flask import Flask
from waitress import wasyncore
from waitress.buffers import FileBasedBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.task import ErrorTask
from waitress.utilities import Error
from werkzeug.wrappers import Request

from lipread.web.bodies import MAX_JSON_BYTES, new_upload_file
from lipread.web.guard import NEEDS_TOKEN, Guard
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


class _NoToken(Error):
    code, reason = 401, "Unauthorized"


class _Parser(HTTPRequestParser):
    """A large body needs the token before a byte of it is stored, and goes straight to a file."""

    def __init__(self, adjustments: Any, guard: Guard) -> None:
        super().__init__(adjustments)
        self._guard = guard

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        receiver: Any = self.body_rcv
        if self.chunked or self.content_length > MAX_JSON_BYTES:
            environ = {f"HTTP_{name}": value for name, value in self.headers.items()}
            if self._guard.has_token(Request(environ | {"QUERY_STRING": cast(Any, self).query})):
                receiver.buf = FileBasedBuffer(cast(Any, new_upload_file()))
            else:
                self.error, self.completed = _NoToken(NEEDS_TOKEN), True


class _Channel(HTTPChannel):
    error_task_class = _JsonError

    def __init__(self, guard: Guard, *arguments: Any, **options: Any) -> None:
        self.parser_class = cast(Any, partial(_Parser, guard=guard))
        super().__init__(*arguments, **options)

    def send_continue(self) -> None:
        """Waitress would invite a body that it already means to refuse."""
        if not (self.request and self.request.error):
            super().send_continue()


@contextmanager
def serving(app: Flask, guard: Guard, listener: socket.socket) -> Iterator[threading.Thread]:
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
    server.channel_class = partial(_Channel, guard)
    thread = threading.Thread(target=server.run, name="web", daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
        thread.join()
