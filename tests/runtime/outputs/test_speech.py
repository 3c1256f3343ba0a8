import contextlib
import types

import pytest

from lipread import LipreadError, Profile
from lipread.outputs import speech as speech_module
from lipread.outputs.actions import Action, Actions, Phrases
from lipread.outputs.failures import Failure
from lipread.outputs.observer import CameraState, State
from lipread.outputs.speech import Speech
from lipread.outputs.tones import Tone
from lipread.outputs.voice import Voice
from tests.runtime.conversation.support import eventually, heard, program
from tests.runtime.outputs.fakes import Ear, fake_espeak


@pytest.fixture
def start(tmp_path, monkeypatch):
    (tmp_path / "ffmpeg").symlink_to(program("ffmpeg"))
    monkeypatch.setenv("PATH", str(tmp_path))
    fake_espeak(tmp_path)
    with contextlib.ExitStack() as stack:

        def start(actions=None, player=None, volume=1.0):
            ear, failures = Ear(), []
            speech = Speech(Voice(), actions or Actions(), failures.append, player or ear, volume)
            stack.callback(speech.close)
            speech.on_start(live=True)

            def say(*words):
                for word in words:
                    speech.on_word(word, heard(word)[0])

            def all_heard():
                speech.finish()
                return ear.heard

            return types.SimpleNamespace(
                speech=speech, ear=ear, failures=failures, say=say, heard=all_heard
            )

        yield start


def test_says_words_sentences_and_questions_in_order(start):
    room = start(Actions({"water": Action(say="Wasser,\nbitte"), "hush": Action(say="")}))
    room.say("-w tschüss", "water", "hush")
    room.speech.on_question("lights", "yes")
    assert room.heard() == ["-w tschüss", "Wasser, bitte", "lights?"]


def test_each_kind_of_trouble_has_its_own_sound_once(start):
    room = start()
    room.speech.on_camera(CameraState())
    room.speech.on_camera(CameraState(dropped=3))
    room.speech.on_unknown()
    room.speech.on_dropped("too long")
    room.speech.on_face_lost()
    room.speech.on_camera(CameraState("unplugged"))
    room.speech.on_camera(CameraState("still unplugged"))
    names = [tone.name for tone in room.heard()]
    assert names == ["CAMERA_READY", "UNKNOWN_WORD", "NOT_READ", "FACE_LOST", "CAMERA_LOST"]


def test_a_tone_gives_way_to_a_sentence_and_a_sentence_to_no(start):
    room = start()
    room.ear.goes_on.clear()
    room.speech.on_face_lost()
    room.speech.on_unknown()
    eventually(lambda: room.ear.sounds)
    room.say("water")
    eventually(lambda: "water" in room.ear.heard)
    room.speech.on_mistake("water")
    eventually(lambda: "That was a mistake." in room.ear.heard)
    assert room.ear.cut_short == [Tone.FACE_LOST, "water"] and len(room.ear.sounds) == 3


def test_a_failure_is_said_after_the_sentence_in_the_users_language(start):
    room = start(Actions({"nurse": Action(say="Gerufen")}, phrases=Phrases(failed="Fehler:")))
    room.say("nurse")
    room.speech.on_failure(Failure("nurse", "command", "false failed with status 1"))
    room.speech.on_failure(Failure(None, "MQTT", "lost the connection"))
    assert room.heard() == ["Gerufen", Tone.FAILED, "Fehler:", "nurse"]


def test_paused_nothing_sounds_not_even_what_was_waiting(start):
    room = start()
    room.ear.goes_on.clear()
    room.say("first", "second")
    eventually(lambda: room.ear.sounds)
    room.speech.on_state(State(paused=True))
    room.speech.on_face_lost()
    room.speech.on_camera(CameraState("unplugged"))
    room.speech.on_failure(Failure("first", "command", "it failed"))
    assert room.heard() == room.ear.cut_short == ["first"]


def test_sleep_is_announced_and_then_silent(start):
    room = start()
    room.speech.on_state(State(asleep=True))
    room.speech.on_face_lost()
    room.speech.on_unknown()
    room.speech.on_state(State())
    assert room.heard() == ["Going to sleep.", "Listening."]


def test_an_alarm_sounds_at_full_volume_until_it_is_acknowledged(start, monkeypatch):
    monkeypatch.setattr(speech_module, "_ALARM_GAP_S", 0)
    room = start(volume=0.1)
    room.speech.on_state(State(alarm="help"))
    room.speech.on_state(State(paused=True, alarm="help"))
    eventually(lambda: room.speech.check() or room.ear.heard.count(Tone.ALARM) >= 3)
    room.speech.on_state(State())
    room.speech.on_acknowledged()
    room.speech.finish()
    room.speech.check()
    room.speech.finish()
    assert room.ear.sounds[-1] == Voice().sound_of(Phrases().acknowledged).scaled(0.1)


def test_a_carers_changes_are_made_ready_and_heard(start, tmp_path, monkeypatch):
    monkeypatch.setattr(speech_module, "_LOOK_EVERY_S", 0)
    profile, espeak = Profile(tmp_path / "p", create=True), fake_espeak(tmp_path)
    room = start(Actions().over(profile))
    room.speech.on_words(("water",))
    profile.meanings.set("water", say="A drink")
    eventually(lambda: room.speech.check() or "A drink\n" in [c["input"] for c in espeak.calls])
    room.say("water")
    room.speech.finish()
    profile.meanings.set_recording("water", Tone.FAILED.to_sound())
    room.say("water")
    assert room.heard() == ["A drink", 48000]


def test_a_recording_that_is_gone_is_replaced_by_the_voice(start, tmp_path):
    room = start(Actions({"water": Action(say="A drink", play=tmp_path / "gone.wav")}))
    room.say("water")
    assert room.heard() == ["A drink"]
    assert "recording" in room.failures[0].reason


def test_without_a_speaker_each_lost_word_is_reported_and_no_tone_after_it(start):
    def broken(sound, stop):
        raise LipreadError("no speaker")

    room = start(player=broken)
    room.say("one", "two")
    room.speech.finish()
    room.speech.on_failure(room.failures[0])
    room.speech.on_unknown()
    room.speech.finish()
    assert [failure.word for failure in room.failures] == ["one", "two"]
