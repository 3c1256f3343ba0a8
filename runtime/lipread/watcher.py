"""From a stream of frames to utterances. Listening, teaching and recording all start here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lipread.face.mouths import Mouth, MouthFinder
from lipread.video.frames import Frame
from lipread.words.gate import DEFAULT_PAUSE_S, Gate
from lipread.words.utterance import Utterance


@dataclass(frozen=True)
class Moment:
    frame: Frame
    mouth: Mouth
    speaking: bool
    utterance: Utterance | None
    """The utterance that has just ended, if any."""


class Watcher:
    def __init__(self, finder: MouthFinder, pause_s: float = DEFAULT_PAUSE_S) -> None:
        self._finder, self._gate = finder, Gate(pause_s)
        self._last: Moment | None = None

    def step(self, frame: Frame) -> Moment:
        mouth = self._finder.find(frame)
        utterance = self._gate.push(mouth)
        self._last = Moment(frame, mouth, self._gate.speaking, utterance)
        return self._last

    def finish(self) -> Moment | None:
        """The last moment again, if the end of the stream ends an utterance."""
        utterance = self._gate.flush()
        if not utterance or not self._last:
            return None
        return Moment(self._last.frame, self._last.mouth, False, utterance)

    def watch(self, frames: Iterable[Frame]) -> Iterator[Moment]:
        yield from map(self.step, frames)
        if last := self.finish():
            yield last
