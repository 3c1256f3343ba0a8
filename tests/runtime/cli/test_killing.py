"""`teach` and `record`, killed at random moments."""

import random
import subprocess
import sys
import time

import pytest

from lipread import Profile
from lipread.profiles.folders import find_takes
from lipread.video.files import read_frames
from tests.runtime.profiles.takes import SPEAKER, WORDS


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    video = tmp_path_factory.mktemp("lesson") / "lesson.mp4"
    return "--mouth", "--source", SPEAKER.say(*WORDS * 5, rest_s=0.8).write(video, mouth=True)


def kill_after(takes, delay_s, *arguments):
    """The next prompt tells the user that a take is kept."""
    command = [sys.executable, "-m", "lipread", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any(line.startswith(f"[{takes + 1}/") for line in process.stderr)
        time.sleep(delay_s)
        process.kill()


def moments():
    chance = random.Random(0)
    return [(takes, chance.uniform(0, 0.03)) for takes in (1, 4, 8)]


def test_teach_loses_no_take(source, tmp_path):
    for takes, delay_s in moments():
        kill_after(takes, delay_s, "teach", "--profile", tmp_path / "me", *WORDS, *source)
        profile = Profile(tmp_path / "me")
        assert len(profile.takes()) >= takes
        assert all(profile.utterance(take) for take in profile.takes())


def test_record_loses_no_take(source, tmp_path):
    promised = 0
    for takes, delay_s in moments():
        kill_after(takes, delay_s, "record", tmp_path, "--speaker", "me", *WORDS, *source)
        promised += takes
        videos = [video for own in find_takes(tmp_path / "me").values() for video in own]
        assert len(videos) >= promised
        assert all(len(list(read_frames(video))) > 10 for video in videos)
