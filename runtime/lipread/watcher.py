"""From a stream of frames to utterances. Listening, teaching and recording all start here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from lipread.face.mouths import Mouth, MouthFinder
from lipread.video.frames import MIN_FRAME_GAP_S, Frame
from lipread.words.gate import DEFAULT_PAUSE_S, Gate
from lipread.words.splitter import LONGEST_STEP_S
from lipread.words.utterance import Utterance

_LONG_ABSENCE_S = 60.0


@dataclass(frozen=True)
class Moment:
    frame: Frame
    mouth: Mouth
    speaking: bool
    utterance: Utterance | None
    """The utterance that has just ended, if any."""


class Watcher:
    """Starts afresh when the frames change size, or their time jumps or goes back."""

    def __init__(self, finder: MouthFinder, pause_s: float = DEFAULT_PAUSE_S) -> None:
        self._finder, self._gate = finder, Gate(pause_s)
        self._last: Moment | None = None
        self._finished = False
        self._finder_lead_s = 0.0

    def step(self, frame: Frame) -> Moment:
        """A frame that follows too closely is not looked at, and keeps the last one's mouth."""
        ended = None
        if last := self._last:
            step_s = frame.time_s - last.mouth.time_s
            resized = frame.image.shape != last.frame.image.shape
            if self._finished or resized or not 0 <= step_s <= LONGEST_STEP_S:
                ended = self._restart(last, frame)
            elif step_s < MIN_FRAME_GAP_S:
                return Moment(frame, last.mouth, last.speaking, None)
        mouth = self._find(frame)
        utterance = self._gate.push(mouth) or ended
        self._last = Moment(frame, mouth, self._gate.speaking, utterance)
        return self._last

    def finish(self) -> Moment | None:
        """The last moment again, if the end of the stream ends an utterance."""
        self._finished = True
        utterance = self._gate.flush()
        if not utterance or not self._last:
            return None
        return Moment(self._last.frame, self._last.mouth, False, utterance)

    def watch(self, frames: Iterable[Frame]) -> Iterator[Moment]:
        yield from map(self.step, frames)
        if last := self.finish():
            yield last

    def _restart(self, last: Moment, frame: Frame) -> Utterance | None:
        # A finder forgets its face, and where that was, once it has long seen nothing.
        self._finder_lead_s += last.mouth.time_s - frame.time_s + _LONG_ABSENCE_S
        self._find(Frame(frame.time_s, np.zeros((64, 64, 3), np.uint8)))
        self._finished = False
        return self._gate.interrupt()

    def _find(self, frame: Frame) -> Mouth:
        if not self._finder_lead_s:
            return self._finder.find(frame)
        mouth = self._finder.find(Frame(frame.time_s + self._finder_lead_s, frame.image))
        return replace(mouth, time_s=frame.time_s)
