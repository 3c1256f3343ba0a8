"""What the page shows of listening: the picture, the camera's state and the last words."""

import secrets
import threading
import time
from dataclasses import dataclass, field
from typing import Any

import cv2

from lipread.face.overlay import draw_overlay
from lipread.outputs.observer import CameraState, Observer
from lipread.pipeline import Moment
from lipread.recognise.reading import Reading
from lipread.segment.utterance import Utterance

_KEPT_READINGS = 20
_JPEG_QUALITY = 70


@dataclass
class RecentReading:
    """Held in memory only, so that the user can still turn it into a take."""

    reading: Reading
    utterance: Utterance
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    at_s: float = field(default_factory=time.monotonic)
    corrected: bool = False
    meant: str | None = None
    take: str | None = None
    """What correcting it to `meant` has added to the profile."""

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "word": self.reading.word,
            "confidence": round(self.reading.confidence, 2),
            "nearest": [candidate.word for candidate in self.reading.candidates[:6]],
            "age": round(time.monotonic() - self.at_s),
            "corrected": self.corrected,
            "meant": self.meant,
        }


class LiveView(Observer):
    """The loop's thread only swaps references here. Whoever asks for a picture draws it."""

    def __init__(self, live: bool) -> None:
        self.live, self.ended = live, False
        self.heard: tuple[RecentReading, ...] = ()
        """Newest first."""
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

    def on_reading(self, reading: Reading, utterance: Utterance) -> None:
        self.heard = (RecentReading(reading, utterance), *self.heard[: _KEPT_READINGS - 1])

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
        return {
            "camera": self._camera(),
            "problem": self._problem,
            "readings": [heard.to_json() for heard in self.heard],
        }

    def _camera(self) -> str:
        if self.ended:
            return "ended"
        if not (moment := self._moment):
            return "missing" if self._problem else "starting"
        if moment.mouth.crop is None:
            return "no face"
        return "speaking" if moment.speaking else "face"
