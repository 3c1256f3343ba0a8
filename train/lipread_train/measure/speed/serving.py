"""The HTTP section: uploads to a `lipread serve` of its own, on loopback."""

import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from lipread import LipReader
from lipread_train.measure.speed.session import ms, print_table
from lipread_train.measure.speed.timing import race


def http(session):
    with _server() as port:
        rows = [_row(port, size, session.clips.speech(size, 1)) for size in ("640x480", "1080p")]
    print_table("POST /api/read, 1 s", ("Clip", "HTTP", "Python API", "Ratio"), rows)


def _row(port, size, clip):
    reader, body = LipReader(), clip.read_bytes()

    def upload():
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            connection.request("POST", "/api/read", body, {"Content-Type": "video/mp4"})
            assert json.load(connection.getresponse())["candidates"]

    spent_s = race({"http": upload, "api": lambda: reader.read(clip)}, 7)
    return size, ms(spent_s["http"]), ms(spent_s["api"]), f"{spent_s['http'] / spent_s['api']:.2f}"


@contextmanager
def _server():
    """Its camera is absent, so it does nothing but take uploads."""
    command = [sys.executable, "-m", "lipread", "serve", "/dev/no-such-camera", "--port", "0"]
    with tempfile.TemporaryDirectory() as home:
        own = {f"XDG_{kind}_HOME": home for kind in ("DATA", "CONFIG", "CACHE", "STATE")}
        with subprocess.Popen(
            command, env=os.environ | own, stderr=subprocess.PIPE, text=True
        ) as server:
            try:
                links = (re.search(r"http://[\w.]+:(\d+)", line) for line in server.stderr)
                yield int(next(filter(None, links))[1])
            finally:
                server.terminate()
