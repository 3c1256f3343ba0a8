"""The real espeak-ng, and the real Piper with a toy voice."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from lipread import LipreadError, Profile
from lipread.cli.main import main
from lipread.common.sound import Sound
from lipread.outputs.actions import Actions
from lipread.outputs.tones import Tone
from lipread.outputs.voice import Voice
from lipread.outputs.voices import find_voice
from tests.runtime.conversation.support import FakeProgram, program
from tests.runtime.outputs.fakes import fake_espeak, toy_voice
from tests.runtime.profiles.takes import noise

PIPER_HZ = 16000


@pytest.fixture
def folder(tmp_path):
    pytest.importorskip("huggingface_hub", reason="the voice extra is not installed")
    program("espeak-ng")
    return toy_voice(tmp_path / "my voice")


def test_espeak_has_its_languages_and_rates_and_says_the_last_letter():
    program("espeak-ng")
    usual, slow = (Voice("de", rate=rate).sound_of("Guten Morgen") for rate in (1, 0.5))
    assert 0.5 < usual.duration_s < 0.7 * slow.duration_s
    assert Voice().sound_of("room 1") != Voice().sound_of("room 2")
    with pytest.raises(LipreadError, match="no language 'xx'"):
        Voice("xx")


def test_a_missing_espeak_names_its_package(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(LipreadError, match="apt install espeak-ng"):
        Voice()


def test_piper_renders_ahead_into_a_private_cache_that_goes_with_the_word(folder, tmp_path):
    profile = Profile(tmp_path / "p", create=True)
    profile.add("no", noise(0))
    cache = Actions().over(profile).speech_cache()
    lines = ["May I have\nsome water?", "?!", "no", "[[ -h ]] thank you"]
    voice = Voice(name=str(folder))
    assert voice.sound_of("no", at_once=True).rate_hz != PIPER_HZ, "espeak-ng stands in"
    voice.prepare(lines, cache)
    long, _, short, _ = sounds = [voice.sound_of(line, at_once=True) for line in lines]
    assert long.rate_hz == short.rate_hz == PIPER_HZ and long.duration_s > 2 * short.duration_s
    assert [path.stat().st_mode & 0o077 for path in (cache, *cache.iterdir())] == [0] * 4

    # The same size and date, but Piper could not load it: the next start needs only the cache.
    status = (model := folder / "toy.onnx").stat()
    model.write_bytes(bytes(status.st_size))
    os.utime(model, ns=(status.st_atime_ns, status.st_mtime_ns))
    (again := Voice(name=str(folder))).prepare(["no"], cache)
    assert again.sound_of("no") == sounds[2] and len(list(cache.iterdir())) == 1
    with pytest.raises(LipreadError, match="Piper failed"):
        again.prepare(["yes"], cache)
    profile.forget("no")
    assert not cache.exists()


def test_piper_runs_without_telemetry_and_at_the_chosen_rate(folder, tmp_path, monkeypatch):
    python = FakeProgram(tmp_path, "python")
    monkeypatch.setattr("sys.executable", str(python.path))
    with pytest.raises(LipreadError, match="left out"):
        Voice(name=str(folder), rate=0.5).sound_of("a secret")
    (call,) = python.calls
    assert call["env"]["ORT_DISABLE_TELEMETRY"] == "1"
    assert "--length-scale=2.0" in call["arguments"] and "secret" not in str(call["arguments"])


def test_a_voice_that_cannot_be_used_is_named(folder):
    assert find_voice(str(folder)) == find_voice(str(folder / "toy.onnx"))
    with pytest.raises(LipreadError, match="lipread voice download de_DE-anna-low"):
        find_voice("de_DE-anna-low")
    shutil.copy(folder / "toy.onnx", folder / "other.onnx")
    with pytest.raises(LipreadError, match="several voices"):
        find_voice(str(folder))
    with pytest.raises(LipreadError, match=r"other\.onnx\.json"):
        find_voice(str(folder / "other.onnx"))


def test_a_voice_is_fetched_whole_or_not_at_all_and_can_be_tried(folder, tmp_path, monkeypatch):
    asked = []

    def hub(repository, file, local_dir, token):
        asked.append(file)
        if len(asked) == 2:
            raise ConnectionError("reset")
        local_dir.mkdir(parents=True, exist_ok=True)
        return shutil.copy(folder / f"toy{''.join(Path(file).suffixes)}", local_dir)

    def run(*arguments):
        return CliRunner().invoke(main, ["voice", *arguments], catch_exceptions=False)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", hub)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    fake_espeak(tmp_path)
    aplay = FakeProgram(tmp_path, "aplay")
    assert run("download", "../x").exit_code == 2
    assert "the network" in run("download", "en_GB-toy-low").stderr
    assert run("list").stdout == ""
    assert run("download", "en_GB-toy-low").exit_code == 0
    assert asked[-1] == "en/en_GB/toy/low/en_GB-toy-low.onnx"
    assert run("list").stdout == "en_GB-toy-low\n"
    assert run("try", "--voice", "en_GB-toy-low").exit_code == 0
    assert len(aplay.calls[0]["input"]) > 1000


@pytest.mark.parametrize("name", ["a.MP3", "memo: 1.m4a", "-a.ogg", "a.flac", "a.webm", "a.wav"])
def test_a_recording_opens_as_a_phone_saves_it(tmp_path, name):
    tone = Tone.FAILED.to_sound()
    encode = [program("ffmpeg"), "-i", "-", "-ac", "2", f"file:{tmp_path / name}"]
    subprocess.run(encode, input=tone.to_wav(), check=True, capture_output=True)
    upload = (tmp_path / name).rename(tmp_path / "upload") if "webm" in name else tmp_path / name
    assert Sound.from_file(upload).duration_s == pytest.approx(tone.duration_s, abs=0.08)


def test_what_is_no_recording_is_refused(tmp_path):
    program("ffmpeg")
    (tmp_path / "long.wav").write_bytes(Sound(bytes(2 * 8000 * 70), 8000).to_wav())
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile long.wav\n")
    for name, cause in {"long": "60 s at most", "list": "no sound", "gone": "no such"}.items():
        with pytest.raises(LipreadError, match=cause):
            Sound.from_file(tmp_path / f"{name}.wav")
