"""The real command, on the drawn speaker."""

import contextlib
import json
import os
import pty
import select
import signal
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from lipread import LipReader
from lipread.cli.listen import listen_options
from lipread.cli.main import main
from lipread.drawn import Speaker
from tests.runtime.conversation.support import FakeProgram, free_port, program

LISTEN = [sys.executable, "-m", "lipread", "listen"]
TAKE = Speaker(seed=1).say("one", "seven", "four", rest_s=1.2)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return str(TAKE.write(tmp_path_factory.mktemp("listen") / "wörds 1.mp4", size_wh=(320, 240)))


def test_json_lines_match_the_api_and_are_all_that_is_printed(video):
    done = subprocess.run([*LISTEN, video, "--json", "--run", "echo"], capture_output=True)
    expected = [{"file": video} | reading.to_json() for reading in LipReader().listen(video)]
    assert done.returncode == 0
    assert [json.loads(line) for line in done.stdout.splitlines()] == expected
    assert len(expected) == 3


def test_taught_words_reach_the_outputs(video, tmp_path):
    reader = LipReader(profile=tmp_path / "anna", create=True)
    for word, span in zip(("eins", "sieben", "vier"), TAKE.spans, strict=True):
        for margin_s in (0.0, 0.05):
            reader.teach(word, video, span.start_s + margin_s, span.end_s - margin_s)
    tool = FakeProgram(tmp_path, "tool")
    options = ["--profile", str(tmp_path / "anna"), "--run", str(tool.path), "--json"]
    result = CliRunner().invoke(main, ["listen", video, *options])
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [line["candidates"][0]["word"] for line in lines] == ["eins", "sieben", "vier"]
    assert [call["arguments"] for call in tool.calls] == [[x["word"]] for x in lines if x["word"]]


def test_a_longer_pause_joins_words(video):
    result = CliRunner().invoke(main, ["listen", video, "--json", "--pause", "2"])
    assert result.exit_code == 0
    assert len(result.stdout.splitlines()) < 3


def test_a_terminal_gets_a_status_line(video):
    terminal, device = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen([*LISTEN, video], stdout=device, stderr=device, env=environment):
        os.close(device)
        shown = b""
        with contextlib.suppress(OSError):  # Linux's way to say that the other end has closed.
            while chunk := os.read(terminal, 4096):
                shown += chunk
    os.close(terminal)
    assert all(part in shown for part in (b"[face found]", b"[speaking]", b"25 fps", b"last: "))
    assert shown.count(b"\n") == 3


def test_a_closed_pipe_ends_quietly(video):
    with subprocess.Popen([*LISTEN, video], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as p:
        p.stdout.close()
        assert p.stderr.read() == b""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_listens_to_a_stream_until_a_signal(video, stop):
    address = f"127.0.0.1:{free_port()}/live"
    serve = [program("ffmpeg"), "-v", "quiet", "-nostdin", "-i", video, "-q:v", "2"]
    command = [*LISTEN, f"http://anna:hunter2@{address}", "--json", "--wait"]
    with (
        subprocess.Popen([*serve, "-f", "mpegts", "-listen", "1", f"http://{address}"]) as ffmpeg,
        subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # A shell starts background jobs with SIGINT ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as listener,
    ):
        try:
            assert select.select([listener.stdout], [], [], 30)[0], "no reading came"
            line = json.loads(listener.stdout.readline())
            listener.send_signal(stop)
            errors = listener.communicate(timeout=20)[1].decode()
        finally:
            listener.kill()
            ffmpeg.kill()
    assert line["file"] == f"http://***@{address}"
    assert listener.returncode == 0
    assert "Traceback" not in errors and "hunter2" not in errors


def test_a_file_that_cannot_be_read():
    result = CliRunner().invoke(main, ["listen", "missing.mp4", "--json"])
    assert result.exit_code == 1
    assert json.loads(result.stdout)["error"].startswith("no such file")


def test_a_video_with_no_face_points_to_mouth(tmp_path):
    path = Speaker(seed=1).say("one").write(tmp_path / "mouth.mp4", mouth=True)
    result = CliRunner().invoke(main, ["listen", str(path)])
    assert (result.exit_code, result.stdout) == (0, "")
    assert "--mouth" in result.stderr


@pytest.mark.parametrize(
    "options",
    ["--pause 0", "--pause nan", "--fps 0", "--run no-such-program", "--mqtt hub", "--words xyzzy"],
)
def test_wrong_calls(options):
    assert CliRunner().invoke(main, ["listen", "a.mp4", *options.split()]).exit_code == 2


def test_another_command_can_take_the_options_beside_its_own():
    @click.command()
    @listen_options
    @click.option("--port", default=1)
    def other(settings, port):
        click.echo(f"{settings.source} {settings.pause} {settings.speaks} {port}")

    result = CliRunner().invoke(other, ["picam", "--pause", "0.5", "--speak", "--port", "7"])
    assert result.stdout == "picam 0.5 True 7\n"
