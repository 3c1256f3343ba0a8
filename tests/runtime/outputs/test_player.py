"""Against a real PipeWire, and stand-ins for a system without one."""

import threading

import numpy as np
import pytest

from lipread import LipreadError
from lipread.common.sound import Sound
from lipread.outputs.player import check_player, play
from lipread.outputs.tones import Tone
from lipread.outputs.voice import Voice
from lipread_train.measure.null_sink import RATE_HZ, null_sink
from tests.runtime.conversation.support import FakeProgram, eventually, program


@pytest.fixture
def sink(monkeypatch):
    for name in ("pipewire", "wireplumber", "pw-play", "espeak-ng"):
        program(name)
    with null_sink() as sink:
        monkeypatch.setenv("XDG_RUNTIME_DIR", sink.environment["XDG_RUNTIME_DIR"])
        yield sink


def sounding_s(samples, rate_hz):
    """Of sound, and not of the gaps that a busy machine may put between."""
    return np.count_nonzero(np.abs(samples) > 1000) / rate_hz


def test_tones_and_speech_both_reach_pipewires_speaker(sink):
    for sound in (Voice().sound_of("Good morning"), Tone.FACE_LOST.to_sound()):
        sink.clear()
        play(sound)
        whole_s = sounding_s(np.frombuffer(sound.pcm, np.int16), sound.rate_hz)
        eventually(lambda least_s=0.7 * whole_s: sounding_s(sink.samples(), RATE_HZ) > least_s)
    samples = sink.samples()
    loudest = np.abs(np.fft.rfft(samples)).argmax()
    assert np.fft.rfftfreq(len(samples), 1 / RATE_HZ)[loudest] == pytest.approx(440, abs=30)


def test_a_sound_can_be_cut_short(sink):
    stop, endless = threading.Event(), Sound(Tone.ALARM.to_sound().pcm * 30, 22050)
    playing = threading.Thread(target=play, args=[endless, stop])
    playing.start()
    eventually(sink.first_sound_s)
    stop.set()
    playing.join(10)
    assert not playing.is_alive()


@pytest.mark.parametrize("server", ["none", "broken"])
def test_without_a_sound_server_it_goes_to_alsa(tmp_path, monkeypatch, server):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    if server == "broken":
        (tmp_path / "pipewire-0").touch()
    pw_play = FakeProgram(tmp_path, "pw-play", then="sys.exit(1)")
    aplay = FakeProgram(tmp_path, "aplay")
    play(Sound(b"my voice", 8000))
    assert len(pw_play.calls) == (server == "broken")
    assert aplay.calls[0]["input"].startswith("RIFF") and "my voice" in aplay.calls[0]["input"]


def test_a_missing_player_or_speaker_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(LipreadError, match="apt install alsa-utils"):
        check_player()
    FakeProgram(tmp_path, "aplay", then="sys.exit(1)")
    with pytest.raises(LipreadError, match="connect a speaker"):
        play(Tone.UNKNOWN_WORD.to_sound())
