"""What the page shows of listening: the picture, the camera's state and the last words."""

import secrets
import threading
import time
from dataclasses import dataclass, field
from typing import Any

import cv2

from lipread.common.errors import LipreadError
from lipread.common.numbers import sentence
from lipread.face.overlay import draw_overlay
from lipread.outputs.actions import Actions
from lipread.outputs.failures import Failure
from lipread.outputs.hints import advice_on
from lipread.outputs.observer import CameraState, Observer, Outcome
from lipread.pipeline import Heard, Moment
from lipread.recognise.reading import Reading

_KEPT_READINGS, _KEPT_FAILURES = 20, 3
_JPEG_QUALITY = 70


@dataclass
class RecentReading:
    """Held in memory only, so that the user can still turn it into a take."""

    heard: Heard
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    at_s: float = field(default_factory=time.monotonic)
    corrected: bool = False
    meant: str | None = None
    take: str | None = None
    """What correcting it to `meant` has added to the profile."""

    def to_json(self) -> dict[str, Any]:
        reading = self.heard.reading
        return {
            "id": self.id,
            "word": reading.word,
            "confidence": round(reading.confidence, 2),
            "nearest": [candidate.word for candidate in reading.candidates[:6]],
            "age": round(time.monotonic() - self.at_s),
            "corrected": self.corrected,
            "meant": self.meant,
        }


class _Note:
    """Something that has happened, which a page shows with its age."""

    def __init__(self, **fields: object) -> None:
        self.fields, self.id, self._at_s = fields, secrets.token_hex(6), time.monotonic()

    def to_json(self) -> dict[str, Any]:
        return self.fields | {"id": self.id, "age": round(time.monotonic() - self._at_s)}


class LiveView(Observer):
    """The loop's thread only swaps references here. Whoever asks for a picture draws it."""

    def __init__(self, actions: Actions, live: bool) -> None:
        self._actions, self.live, self.ended = actions, live, False
        self.readings: tuple[RecentReading, ...] = ()
        """Newest first."""
        self._phrase: _Note | None = None
        self._miss: _Note | None = None
        self._acknowledged: _Note | None = None
        self._failures: tuple[_Note, ...] = ()
        self._problem: str | None = None
        self._moment: Moment | None = None
        self._drawing = threading.Lock()
        self._drawn: tuple[Moment, bytes] | None = None

    def on_start(self, live: bool) -> None:
        self.live, self.ended = live, False

    def on_camera(self, state: CameraState) -> None:
        self._problem = state.problem
        if state.problem:
            self._moment = self._drawn = None

    def on_moment(self, moment: Moment) -> None:
        self._moment = moment

    def on_reading(self, heard: Heard, outcome: Outcome) -> None:
        self.readings = (RecentReading(heard), *self.readings[: _KEPT_READINGS - 1])
        if heard.reading.word is not None or outcome.asks or outcome.acts:
            self._miss = None
        else:
            self._miss = _Note(reason="that is like none of the words; try again")

    def on_word(self, word: str, reading: Reading) -> None:
        text = sentence(word, self._actions[word].say or None, reading.number)
        self._phrase = _Note(word=word, text=text, mistake=False)
        self._miss = None

    def on_mistake(self, word: str) -> None:
        if self._phrase:
            self._phrase.fields["mistake"] = True

    def on_dropped(self, reason: str) -> None:
        self._miss = _Note(reason=reason)

    on_passed_over = on_dropped

    def on_acknowledged(self) -> None:
        self._acknowledged = _Note()

    def on_failure(self, failure: Failure) -> None:
        """It stays until someone has seen it. The same one again only makes it newer."""
        note = _Note(word=failure.word, text=str(failure))
        others = (other for other in self._failures if other.fields != note.fields)
        self._failures = (note, *others)[:_KEPT_FAILURES]

    def dismiss(self, failure_id: str) -> None:
        self._failures = tuple(note for note in self._failures if note.id != failure_id)

    def reading(self, reading_id: str) -> RecentReading:
        if not (found := next((one for one in self.readings if one.id == reading_id), None)):
            raise LipreadError("that reading is too old to correct; say it again")
        return found

    def finish(self) -> None:
        self.ended = True

    def picture(self) -> bytes | None:
        """A JPEG of the latest frame, encoded once however many are watching."""
        with self._drawing:
            moment, drawn = self._moment, self._drawn
            if not moment:
                return None
            if not drawn or drawn[0] is not moment:
                image = draw_overlay(moment.frame.image, moment.mouth, speaking=moment.speaking)
                jpeg = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1]
                drawn = self._drawn = moment, jpeg.tobytes()
            return drawn[1]

    def to_json(self) -> dict[str, Any]:
        moment = self._moment
        return {
            "faces": [
                {
                    "id": face.id,
                    "followed": face.followed,
                    "box": face.box(moment.frame.image.shape),
                }
                for face in moment.faces
            ]
            if moment
            else [],
            "troubles": advice_on(moment) if moment else [],
            "stranger": bool(moment and moment.stranger),
            "camera": self._camera(),
            "problem": self._problem,
            "readings": [reading.to_json() for reading in self.readings],
            "phrase": self._phrase and self._phrase.to_json(),
            "miss": self._miss and self._miss.to_json(),
            "acknowledged": self._acknowledged and self._acknowledged.to_json(),
            "failures": [note.to_json() for note in self._failures],
        }

    def _camera(self) -> str:
        if self.ended:
            return "ended"
        if not (moment := self._moment):
            return "missing" if self._problem else "starting"
        if moment.mouth.crop is None:
            return "no face"
        return "speaking" if moment.speaking else "face"
