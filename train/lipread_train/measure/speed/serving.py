"""The HTTP section: uploads to a `lipread serve` of its own, on loopback."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from lipread import LipReader
from lipread_train.measure.speed.session import Session
from lipread_train.measure.tables import ms, print_table
from lipread_train.measure.timer import race


def http(session: Session) -> None:
    with _server() as (port, token):
        rows = [
            _row(port, token, size, session.clips.speech(size, 1)) for size in ("640x480", "1080p")
        ]
    print_table(("Clip", "HTTP", "Python API", "Ratio"), rows, "POST /api/read, 1 s")


def _row(port: int, token: str, size: str, clip: Path) -> tuple[str, ...]:
    reader, body = LipReader(), clip.read_bytes()

    def upload() -> None:
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            connection.request(
                "POST", f"/api/read?token={token}", body, {"Content-Type": "video/mp4"}
            )
            assert json.load(connection.getresponse())["candidates"]

    spent_s = race({"http": upload, "api": lambda: reader.read(clip)}, 7, time.perf_counter)
    return size, ms(spent_s["http"]), ms(spent_s["api"]), f"{spent_s['http'] / spent_s['api']:.2f}"


@contextmanager
def _server() -> Iterator[tuple[int, str]]:
    """Its camera is absent, so it does nothing but take uploads."""
    command = [sys.executable, "-m", "lipread", "serve", "/dev/no-such-camera", "--port", "0"]
    with tempfile.TemporaryDirectory() as home:
        own = {f"XDG_{kind}_HOME": home for kind in ("DATA", "CONFIG", "CACHE", "STATE")}
        with subprocess.Popen(
            command, env=os.environ | own, stderr=subprocess.PIPE, text=True
        ) as server:
            try:
                links = (
                    re.search(r"http://[\w.]+:(\d+)/\?token=(\S+)", line)
                    for line in server.stderr or ()
                )
                link = next(filter(None, links))
                yield int(link[1]), link[2]
            finally:
                server.terminate()
