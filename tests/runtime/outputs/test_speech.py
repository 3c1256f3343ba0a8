import contextlib
import io
import wave

import numpy as np
import pytest

from lipread.common.errors import LipreadError, WrongCallError
from lipread.outputs.actions import Action, Actions
from lipread.outputs.observer import CameraState
from lipread.outputs.speech import Speech, Voice
from lipread.outputs.tones import Tone
from tests.runtime.conversation.support import FakeProgram, heard, program


@pytest.fixture
def only_fakes(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path


@contextlib.contextmanager
def speaking(actions=None, language="en"):
    with contextlib.closing(Speech(Voice(language), Actions(actions or {}))) as speech:
        speech.on_start(live=True)
        yield speech
        speech.finish()
        speech.check()


def test_says_words_sentences_and_questions_in_the_chosen_language(only_fakes):
    espeak = FakeProgram(only_fakes, "espeak-ng")
    with speaking({"water": Action(say="Wasser, bitte"), "hush": Action(say="")}, "de") as speech:
        for word in ("-w tschüss", "water", "hush"):
            speech.on_word(word, heard(word)[0])
        speech.on_question("lights", "yes")
    assert [call["input"] for call in espeak.calls[1:]] == [
        "-w tschüss",
        "Wasser, bitte",
        "lights?",
    ]
    assert espeak.calls[1]["arguments"][:2] == ["-v", "de"]


def test_each_kind_of_trouble_has_its_own_sound_once(only_fakes):
    FakeProgram(only_fakes, "espeak-ng")
    aplay = FakeProgram(only_fakes, "aplay")
    with speaking() as speech:
        speech.on_camera(CameraState())
        speech.on_camera(CameraState(dropped=3))
        speech.on_reading(*heard("one"))
        speech.on_reading(*heard(None))
        speech.on_face_lost()
        speech.on_camera(CameraState("unplugged"))
        speech.on_camera(CameraState("still unplugged"))
    tones = [Tone.CAMERA_READY, Tone.UNKNOWN_WORD, Tone.FACE_LOST, Tone.CAMERA_LOST]
    sounds = [call["input"] for call in aplay.calls]
    assert sounds == [tone.to_wav().decode(errors="replace") for tone in tones]
    assert len(set(sounds)) == 4


def test_without_aplay_the_trouble_is_spoken(only_fakes):
    espeak = FakeProgram(only_fakes, "espeak-ng")
    Voice("en").sound(Tone.FACE_LOST)
    assert espeak.calls[-1]["input"] == "face lost"


def test_a_missing_speaker_is_reported_although_espeak_exits_with_0(only_fakes, caplog):
    FakeProgram(only_fakes, "espeak-ng", then="text and print('error: none', file=sys.stderr)")
    with speaking() as speech:
        speech.on_word("one", heard("one")[0])
    assert "connect a speaker" in caplog.text


def test_a_missing_espeak_names_its_package(only_fakes):
    with pytest.raises(LipreadError, match="apt install espeak-ng"):
        Voice("en")


def test_the_real_espeak_takes_these_arguments_and_knows_its_languages(tmp_path, monkeypatch):
    espeak = program("espeak-ng")
    (tmp_path / "espeak-ng").write_text(f'#!/bin/sh\nexec {espeak} "$@" -w {tmp_path}/said.wav\n')
    (tmp_path / "espeak-ng").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    Voice("de").say("Guten Morgen")
    with wave.open(str(tmp_path / "said.wav")) as file:
        assert file.getnframes() / file.getframerate() > 0.5
    with pytest.raises(WrongCallError, match="no language 'xx'"):
        Voice("xx")


def test_a_tone_is_a_wav_at_its_pitch():
    with wave.open(io.BytesIO(Tone.CAMERA_LOST.to_wav())) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), np.int16)
        pitches_hz = np.fft.rfftfreq(len(samples), 1 / file.getframerate())
    assert pitches_hz[np.abs(np.fft.rfft(samples)).argmax()] == pytest.approx(880, abs=5)
