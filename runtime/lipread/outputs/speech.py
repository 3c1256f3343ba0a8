"""Speak words through espeak-ng, and sound a tone for what goes wrong."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from functools import partial

from lipread.common.errors import LipreadError, WrongCallError
from lipread.outputs.actions import Actions
from lipread.outputs.observer import CameraState, Observer
from lipread.outputs.tones import Tone
from lipread.outputs.worker import Worker
from lipread.recognise.reading import Reading
from lipread.segment.utterance import Utterance

_TIMEOUT_S = 60.0
_LIVE_BACKLOG = 8


class Voice:
    def __init__(self, language: str) -> None:
        if not shutil.which("espeak-ng"):
            raise LipreadError("speaking needs espeak-ng; run: sudo apt install espeak-ng")
        self._espeak = ["espeak-ng", "-v", language, "-b", "1", "--stdin"]
        try:
            _play([*self._espeak, "-q"], b"")
        except LipreadError:
            raise WrongCallError(
                f"espeak-ng has no language {language!r}; `espeak-ng --voices` lists them"
            ) from None

    def say(self, text: str) -> None:
        # Between double brackets, espeak-ng would take the text for phoneme codes.
        _play(self._espeak, text.replace("[", "[ ").encode(errors="replace"))

    def sound(self, tone: Tone) -> None:
        if shutil.which("aplay"):
            _play(["aplay", "-q"], tone.to_wav())
        else:  # Only Linux has it.
            self.say(tone.name.replace("_", " ").lower())


def _play(arguments: Sequence[str], content: bytes) -> None:
    try:
        done = subprocess.run(arguments, input=content, capture_output=True, timeout=_TIMEOUT_S)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise LipreadError(f"{arguments[0]} failed: {error}") from error
    # With no sound device, espeak-ng prints an error and still exits with 0.
    if done.returncode or re.search(rb"^error:", done.stderr, re.MULTILINE):
        raise LipreadError(
            f"{arguments[0]} could not play; connect a speaker, and see `lipread doctor`"
        )


class Speech(Observer):
    def __init__(self, voice: Voice, actions: Actions) -> None:
        self._voice, self._actions = voice, actions
        self._worker = Worker("speech")
        self._live = False
        self._had_video: bool | None = None

    def on_start(self, live: bool) -> None:
        self._live = live
        self._worker.backlog = _LIVE_BACKLOG if live else None

    def on_camera(self, state: CameraState) -> None:
        has_video = state.problem is None
        if self._live and has_video != self._had_video:
            self._sound(Tone.CAMERA_READY if has_video else Tone.CAMERA_LOST)
        self._had_video = has_video

    def on_face_lost(self) -> None:
        self._sound(Tone.FACE_LOST)

    def on_reading(self, reading: Reading, utterance: Utterance) -> None:
        if reading.word is None:
            self._sound(Tone.UNKNOWN_WORD)

    def on_question(self, word: str, confirming_word: str | None) -> None:
        self._worker.submit(partial(self._voice.say, f"{word}?"))

    def on_word(self, word: str, reading: Reading) -> None:
        sentence = self._actions[word].say
        if sentence != "":
            self._worker.submit(partial(self._voice.say, sentence or word))

    def check(self) -> None:
        self._worker.check()

    def finish(self) -> None:
        self._worker.wait()

    def close(self) -> None:
        self._worker.close()

    def _sound(self, tone: Tone) -> None:
        self._worker.submit(partial(self._voice.sound, tone))
