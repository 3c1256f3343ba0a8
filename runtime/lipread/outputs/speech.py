"""All that the user hears: their own sentences, the device's answers, and tones."""

import math
import threading
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lipread.common.errors import LipreadError
from lipread.common.numbers import sentence, spoken
from lipread.common.sound import Sound
from lipread.outputs.actions import Actions
from lipread.outputs.failures import Fail, Failure
from lipread.outputs.observer import CameraState, Observer, State
from lipread.outputs.player import Player
from lipread.outputs.tones import Tone
from lipread.outputs.voice import Line, Voice
from lipread.outputs.worker import Worker
from lipread.recognise.reading import Reading

_PATIENCE_S = 15.0
_ALARM_GAP_S = 2.0
_LOOK_EVERY_S = 1.0


class Speech(Observer):
    """One sound at a time. A tone gives way to a sentence, so that the user is never held back."""

    def __init__(
        self, voice: Voice, actions: Actions, fail: Fail, player: Player, volume: float = 1.0
    ) -> None:
        self._player = player
        self._voice, self._actions, self._fail, self._volume = voice, actions, fail, volume
        self._phrases = actions.phrases
        self._speaker, self._renderer = Worker("speech", fail), Worker("voice", fail)
        # Setting one ends the sounds of its kind that are playing or waiting.
        self._end_tones, self._end_sentences = threading.Event(), threading.Event()
        self._state = State()
        self._words: tuple[str, ...] = ()
        self._prepared: list[Line] | None = None
        self._looked_s = self._busy_s = -math.inf
        self._live = self._mute = self._closed = False
        self._had_video: bool | None = None

    def on_start(self, live: bool) -> None:
        self._live = live
        self._speaker.patience_s = _PATIENCE_S if live else None

    def on_words(self, words: tuple[str, ...]) -> None:
        self._words = words
        self._renderer.submit(self._prepare)

    def on_camera(self, state: CameraState) -> None:
        has_video = state.problem is None
        if self._live and has_video != self._had_video:
            self._signal(Tone.CAMERA_READY if has_video else Tone.CAMERA_LOST)
        self._had_video = has_video

    def on_face_lost(self) -> None:
        self._signal(Tone.FACE_LOST)

    def on_unknown(self) -> None:
        self._signal(Tone.UNKNOWN_WORD)

    def on_dropped(self, reason: str) -> None:
        self._signal(Tone.NOT_READ)

    def on_word(self, word: str, reading: Reading) -> None:
        action = self._actions[word]
        if action.play:
            self._say(action.play, spoken(reading.number or ""), word=word)
        else:
            self._say(sentence(word, action.say, reading.number), word=word)

    def on_digits(self, number: str) -> None:
        self._say(number[-1:] or self._phrases.number)

    def on_question(self, word: str, confirming_word: str | None) -> None:
        self._say(f"{word}?")

    def on_cancelled(self) -> None:
        self._say(self._phrases.cancelled)

    def on_mistake(self, word: str) -> None:
        if self._live:
            self._cut_sentences()
        self._say(self._phrases.mistake)

    def on_acknowledged(self) -> None:
        self._say(self._phrases.acknowledged)

    def on_failure(self, failure: Failure) -> None:
        if failure.word is not None and not self._state.paused:
            self._say(Tone.FAILED, self._phrases.failed, failure.word)

    def on_state(self, state: State) -> None:
        before, self._state = self._state, state
        if state.paused and not before.paused:
            self._cut_sentences()
        if state.paused or (self._live and state != before):
            self._cut_tones()
        if state.asleep != before.asleep and not state.paused:
            self._say(self._phrases.asleep if state.asleep else self._phrases.awake)
        if state.alarm is not None and before.alarm is None:
            self._sound_alarm()

    def check(self) -> None:
        self._speaker.check()
        self._renderer.check()
        now_s = time.monotonic()
        if not self._speaker.is_idle:
            self._busy_s = now_s
        elif self._state.alarm is not None and now_s - self._busy_s > _ALARM_GAP_S:
            self._sound_alarm()
        # A carer may change a sentence at any time.
        if now_s - self._looked_s > _LOOK_EVERY_S and self._words and self._renderer.is_idle:
            self._looked_s = now_s
            self._renderer.submit(self._prepare)

    def finish(self) -> None:
        self._speaker.wait()

    def close(self) -> None:
        self._closed = True
        self._cut_tones()
        self._cut_sentences()
        self._voice.close()
        for worker in (self._speaker, self._renderer):
            worker.close()
            worker.wait(timeout_s=1.0)

    def _signal(self, tone: Tone) -> None:
        if not (self._state.paused or self._state.asleep):
            self._speaker.submit(partial(self._play, [tone], self._end_tones, None))

    def _sound_alarm(self) -> None:
        self._busy_s = time.monotonic()
        self._speaker.submit(partial(self._play, [Tone.ALARM], self._end_tones, None))

    def _say(self, *parts: Line | Tone, word: str | None = None) -> None:
        if not any(parts):
            return
        if self._live:
            self._cut_tones()
        self._speaker.submit(partial(self._play, parts, self._end_sentences, word), word)

    def _cut_tones(self) -> None:
        self._end_tones.set()
        self._end_tones = threading.Event()

    def _cut_sentences(self) -> None:
        self._end_sentences.set()
        self._end_sentences = threading.Event()

    def _play(self, parts: Sequence[Line | Tone], end: threading.Event, word: str | None) -> None:
        try:
            for part in filter(None, parts):
                if not end.is_set():
                    volume = max(self._volume, 1) if part is Tone.ALARM else self._volume
                    self._player(self._sound_of(part, word).scaled(volume), end)
                    self._mute = False
        except LipreadError:
            # Each lost word is reported, but not each tone that follows it.
            told, self._mute = self._mute, True
            if word is not None or not told:
                raise

    def _sound_of(self, part: Line | Tone, word: str | None) -> Sound:
        if isinstance(part, Tone):
            return part.to_sound()
        try:
            return self._voice.sound_of(part, at_once=self._live)
        except LipreadError as error:
            if word is None or not isinstance(part, Path):
                raise
            self._fail(Failure(None, "speech", f"a recording was replaced by the voice: {error}"))
            return self._sound_of(self._actions[word].say or word, word)

    def _prepare(self) -> None:
        actions = {word: self._actions[word] for word in self._words}
        # What the user says comes first.
        lines: list[Line] = [own.play or sentence(w, own.say) for w, own in actions.items()]
        lines += [*(f"{word}?" for word in actions), *vars(self._phrases).values(), *actions]
        if lines != self._prepared:
            self._prepared = lines
            try:
                self._voice.prepare(list(filter(None, lines)), self._actions.speech_cache())
            except LipreadError:
                if not self._closed:
                    raise
