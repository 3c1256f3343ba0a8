import json
import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from lipread import LipReader
from lipread.cli.main import main
from lipread.drawn import DIGITS, Speaker
from lipread.video.files import read_frames
from lipread.video.writing import write_video
from tests.runtime.clips import clip_of
from tests.runtime.recognise.test_bundle import copy_bundle


def read(*arguments):
    return CliRunner().invoke(main, ["read", *map(str, arguments)], catch_exceptions=False)


def json_lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def assert_one_line(result, cause):
    assert (result.exit_code, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    assert cause in line


def test_it_prints_what_the_python_api_reads():
    result = read(clip_of("five"))
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout == f"{LipReader().read(clip_of('five'))}\n"


def test_json_holds_the_reading():
    [line] = json_lines(read(clip_of("five"), "--json", "--start", 0.6, "--end", 1.2))
    confidences = [candidate["confidence"] for candidate in line["candidates"]]
    assert (line["file"], line["start"], line["end"]) == (str(clip_of("five")), 0.6, 1.2)
    assert {candidate["word"] for candidate in line["candidates"]} == set(DIGITS)
    assert confidences == sorted(confidences, reverse=True)
    assert line["confidence"] == confidences[0]
    assert line["word"] in (None, line["candidates"][0]["word"])


def test_a_still_mouth_is_no_error():
    result = read(clip_of(), "--json")
    [line] = json_lines(result)
    assert (result.exit_code, line["word"], line["candidates"]) == (0, None, [])


def test_words_sets_the_vocabulary():
    [line] = json_lines(read(clip_of("five"), "--json", "--words", "Red, green,five"))
    assert {candidate["word"] for candidate in line["candidates"]} == {"red", "green", "five"}


def test_a_mouth_crop_needs_the_option_and_the_error_says_so():
    assert_one_line(read(clip_of("five", mouth=True)), "--mouth")
    assert json_lines(read(clip_of("five", mouth=True), "--mouth", "--json"))[0]["candidates"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no such file"), (b"", "empty"), (b"hello" * 99, "not a video"), (0.5, "cut off")],
    ids=["missing", "empty", "text", "cut off"],
)
def test_a_bad_file_gives_one_line(tmp_path, content, cause):
    whole = clip_of("five").read_bytes()
    if content is not None:
        cut_off = isinstance(content, float)
        (tmp_path / "a.mp4").write_bytes(whole[: int(content * len(whole))] if cut_off else content)
    assert_one_line(read(tmp_path / "a.mp4"), cause)


def test_no_face_and_a_face_too_small_give_one_line(tmp_path):
    write_video(tmp_path / "wall.mp4", [np.full((120, 160, 3), 90, np.uint8)] * 9, 25)
    Speaker(size=20 / 240).say("one").write(tmp_path / "far.mp4", size_wh=(320, 240))
    assert_one_line(read(tmp_path / "wall.mp4"), "no face")
    assert_one_line(read(tmp_path / "far.mp4"), "50 px")


def test_a_start_past_the_end_gives_one_line():
    assert_one_line(read(clip_of("five"), "--start", 60), "ends before")


@pytest.mark.parametrize(
    ("change", "cause"), [({"format_version": 99}, "upgrade"), ({"network_sha256": ""}, "damaged")]
)
@pytest.mark.parametrize("count", [1, 3])
def test_a_bad_bundle_gives_one_line(tmp_path, change, cause, count):
    assert_one_line(read(*[clip_of()] * count, "--model", copy_bundle(tmp_path, **change)), cause)


@pytest.mark.parametrize(
    "options",
    [
        "--start 2 --end 1",
        "--start nan",
        "--fps 0",
        "--words banana",
        "--words ,",
        "b --preview c.mp4",
    ],
)
def test_a_wrong_call_exits_with_2(options):
    assert read(clip_of("five"), *options.split()).exit_code == 2


def test_many_files_come_in_order_and_a_bad_one_stops_nothing():
    files = [clip_of("two", "five"), "missing.mp4", clip_of("one"), clip_of(), clip_of("five")]
    result = read(*files, "--json")
    assert result.exit_code == 1
    assert json_lines(result) == [json_lines(read(file, "--json"))[0] for file in files]
    assert set(json_lines(result)[1]) == {"file", "error"}


def test_a_name_stays_text(tmp_path):
    path = shutil.copy(clip_of("five"), tmp_path / os.fsdecode(b"\x1b[2J\n\xe9.mp4"))
    lines = read(path, path).stdout.splitlines()
    assert len(lines) == 2 and lines[0].isprintable()
    assert json_lines(read(path, "--json"))[0]["file"] == str(path)


@pytest.mark.parametrize("mouth", [False, True])
def test_the_preview_shows_every_frame_and_changes_no_reading(tmp_path, mouth):
    call = [clip_of("five", mouth=mouth), *["--mouth"] * mouth]
    assert read(*call, "--preview", tmp_path / "p.mp4").stdout == read(*call).stdout
    shown = list(read_frames(tmp_path / "p.mp4"))
    assert len(shown) == len(list(read_frames(call[0])))

    def green_pixels(time_s):
        blue, green, red = shown[round(25 * time_s)].image.astype(int).transpose(2, 0, 1)
        return ((green - blue > 70) & (green - red > 70)).sum()

    # The crop's outline turns green during the word. That of a mouth-only video is out of view.
    assert mouth or green_pixels(0.9) > green_pixels(0.1) + 300


def test_the_preview_never_overwrites_the_video(tmp_path):
    path = shutil.copy(clip_of("five"), tmp_path / "a.mp4")
    assert_one_line(read(path, "--preview", path), "overwrite")
    assert path.read_bytes() == clip_of("five").read_bytes()


def test_the_preview_replaces_only_an_earlier_preview(tmp_path):
    other = shutil.copy(clip_of("five"), tmp_path / "a.mp4")
    assert_one_line(read(clip_of("five"), "--preview", other), "overwrite")
    assert other.read_bytes() == clip_of("five").read_bytes()
    for _ in range(2):
        assert read(clip_of("five"), "--preview", tmp_path / "p.mp4").exit_code == 0


@pytest.mark.parametrize("ending", ["closed pipe", signal.SIGINT, signal.SIGTERM])
def test_a_long_run_ends_at_once_and_quietly(ending):
    # Far more than could be read before the timeout.
    command = [sys.executable, "-m", "lipread", "read", *[clip_of("five").name] * 50_000]
    with subprocess.Popen(
        command,
        cwd=clip_of("five").parent,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A shell starts its background jobs with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert process.stdout.readline()
            process.stdout.close() if ending == "closed pipe" else process.send_signal(ending)
            assert process.wait(timeout=60) != 0
            assert process.stderr.read().strip() in (b"", b"Aborted!")
        finally:
            process.kill()
