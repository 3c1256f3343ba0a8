"""A user's folder with all that the manual's examples name, drawn, and no network."""

import os
import shutil
import socket

import pytest

from lipread import LipReader
from lipread.drawn import Speaker
from tests.conftest import ROOT
from tests.docs.pages import examples
from tests.runtime.conversation.support import FakeProgram
from tests.runtime.outputs.fakes import fake_espeak

SPEAKER = Speaker(0, size=0.55)
BRIEFLY = ("--epochs=1", "--set=steps_per_epoch=1", "--set=batch_size=4")
_WORDS = ("water", "lights off", "yes")
_CLIPS = ("a", "clip", "new", "water-1", "water-2", "yawn")


def film(path, *words, take=0, speaker=SPEAKER):
    path.parent.mkdir(parents=True, exist_ok=True)
    return speaker.say(*words, take=take, rest_s=0.7).write(path, size_wh=(240, 180))


@pytest.fixture(scope="session")
def belongings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("belongings")
    for take, name in enumerate(_CLIPS):
        film(folder / f"{name}.mp4", "water", take=take)
    reader = LipReader(profile=folder / "data/lipread/profiles/me", create=True)
    for word in _WORDS:
        for take in range(4):
            speaker = Speaker(take, size=0.55) if take > 1 else SPEAKER
            video = film(folder / "DATA" / word / f"{take}.mp4", word, take=take, speaker=speaker)
            reader.teach(word, video)
    for seed in range(3):
        film(folder / f"test-clips/two/{seed}.mp4", "two", speaker=Speaker(seed, size=0.55))
    (folder / "actions.toml").write_text(*examples(ROOT / "docs/integrations.md", "toml"))
    return folder


@pytest.fixture
def home(belongings, tmp_path, monkeypatch):
    shutil.copytree(belongings, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    fake_espeak(tmp_path)
    for name in ("aplay", "logger", "on-word.sh", "lamp.sh", "browser"):
        FakeProgram(tmp_path, name)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("LIPREAD_SOURCE", str(tmp_path / "clip.mp4"))
    monkeypatch.setenv("BROWSER", "browser")
    attempts = []
    monkeypatch.setattr(socket.socket, "connect", lambda _, address: attempts.append(address))
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: attempts.append(host) or [])
    yield tmp_path
    assert not attempts
