"""The real command, always on loopback."""

import contextlib
import json
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import time
import urllib.request

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from lipread.cli.main import main
from lipread.web.state import lasting_token
from tests.runtime.clips import clip_of
from tests.runtime.conversation.support import FakeProgram, eventually, program

LIPREAD = [sys.executable, "-m", "lipread"]
NO_CAMERA = "/dev/no-such-camera"


@contextlib.contextmanager
def running(command, **variables):
    with subprocess.Popen(
        [*command[:4], "--port=0", *map(str, command[4:])],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | variables,
        text=True,
        # A shell starts its background jobs with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            lines = iter(process.stderr.readline, "")
            process.link = next(found[0] for x in lines if (found := re.search(r"http://\S+", x)))
            process.url = process.link.partition("?")[0]
            yield process
        finally:
            process.kill()


def state(url, query=None):
    query = f"?token={lasting_token()}" if query is None else query
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"{url}api/state{query}", timeout=20) as response:
        return json.load(response)


def test_a_file_is_read_as_by_listen_and_the_page_outlives_it():
    options = [str(clip_of("seven", mouth=True)), "--mouth", "--json"]
    with running([*LIPREAD, "serve", *options]) as process:
        eventually(lambda: time.sleep(0.2) or state(process.url)["camera"] == "ended")
        assert len(state(process.url)["readings"]) == 1
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 0
        assert process.stdout.read() == CliRunner().invoke(main, ["listen", *options]).stdout
        assert "Traceback" not in process.stderr.read()


def test_with_no_camera_it_says_so_and_answers_curl():
    curl, clip = [program("curl"), "-sS", "--noproxy", "*"], clip_of("seven")
    curl += ["-H", f"Authorization: Bearer {lasting_token()}"]
    with running([*LIPREAD, "serve", NO_CAMERA]) as process:
        assert eventually(lambda: state(process.url)["problem"])
        assert state(process.url)["camera"] == "missing"
        raw, form = (
            json.loads(subprocess.check_output([*curl, *how, f"{process.url}api/read"]))
            for how in (["--data-binary", f"@{clip}"], ["-F", f"file=@{clip}"])
        )
        assert form == raw | {"file": clip.name}
        assert len(form["candidates"]) == 10
        process.terminate()
        assert process.wait(20) == 0


def test_the_service_starts_it_and_keeps_the_token_out_of_the_journal():
    install = ["service", "install", "--dry-run", "--user=nobody", "serve", NO_CAMERA]
    unit = CliRunner().invoke(main, [*install, "--host=127.0.0.1", "--profile=anna"]).stdout
    arguments = shlex.split(re.search("ExecStart=(.*)", unit)[1])[4:]
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(address := f"\0lipread-test-{os.getpid()}")
        systemd.settimeout(30)
        with running([*LIPREAD, *arguments], NOTIFY_SOCKET=f"@{address[1:]}") as process:
            assert [systemd.recv(99), systemd.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
            with pytest.raises(OSError, match="401"):
                state(process.url, "")
            assert not state(process.url)["paused"]
            process.terminate()
            journal = process.link + process.stderr.read()
    assert lasting_token() not in journal + unit
    assert "lipread serve --link" in journal


def test_open_keeps_the_token_off_the_browsers_command_line(tmp_path):
    browser = FakeProgram(tmp_path, "browser")
    command = [*LIPREAD, "serve", NO_CAMERA, "--open"]
    with running(command, BROWSER=str(browser.path)) as process:
        assert process.link.endswith(f"/?token={lasting_token()}")
        opened = eventually(lambda: browser.calls)[0]["arguments"][0]
        assert lasting_token() not in opened
        url, _, query = opened.partition("?")
        assert not state(url, f"?{query}")["paused"]


def test_the_qr_code_holds_the_link():
    printed = CliRunner().invoke(main, ["serve", "--link", "--host=192.168.1.9"]).stdout
    link = f"http://192.168.1.9:8765/?token={lasting_token()}"
    assert link in printed
    rows = [row for row in printed.splitlines() if "█" in row or "▀" in row]
    lit = [[cell in half for cell in row] for row in rows for half in ("█▀", "█▄")]
    image = np.kron(np.array(lit, np.uint8) * 255, np.ones((6, 6), np.uint8))
    assert cv2.QRCodeDetector().detectAndDecode(image)[0] == link


def test_mistakes_end_with_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for arguments, code, cause in (
            ([NO_CAMERA, f"--port={port}"], 1, f"port {port} is in use"),
            (["missing.mp4", "--port=0"], 1, "no such file"),
            ([NO_CAMERA, "--port=0", "--words=nonsense"], 2, "not a known word"),
            ([NO_CAMERA, "--host="], 2, "needs an address"),
        ):
            result = CliRunner().invoke(main, ["serve", *arguments])
            assert result.exit_code == code
            assert cause in result.stderr.splitlines()[-1]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "segno", None)
    assert 'pip install ".[web]"' in CliRunner().invoke(main, ["serve", NO_CAMERA]).stderr
