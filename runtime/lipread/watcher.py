"""From a stream of frames to utterances. Listening, teaching and recording all start here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from lipread.face.mouths import Mouth, MouthFinder
from lipread.segment.gate import DEFAULT_PAUSE_S, Gate
from lipread.segment.splitter import LONGEST_STEP_S
from lipread.segment.utterance import Utterance
from lipread.video.frames import MIN_FRAME_GAP_S, Frame


@dataclass(frozen=True)
class Moment:
    frame: Frame
    mouth: Mouth
    speaking: bool
    utterance: Utterance | None
    """The utterance that has just ended, if any."""


class Watcher:
    """Starts afresh when the frames change size, or their time jumps or goes back."""

    def __init__(
        self, new_finder: Callable[[], MouthFinder], pause_s: float = DEFAULT_PAUSE_S
    ) -> None:
        self._new_finder = new_finder
        self._finder, self._gate = new_finder(), Gate(pause_s)
        self._last: Moment | None = None
        self._finished = False

    def step(self, frame: Frame) -> Moment:
        """A frame that follows too closely is not looked at, and keeps the last one's mouth."""
        ended = None
        if last := self._last:
            step_s = frame.time_s - last.mouth.time_s
            resized = frame.image.shape != last.frame.image.shape
            if self._finished or resized or not 0 <= step_s <= LONGEST_STEP_S:
                ended = self._restart()
            elif step_s < MIN_FRAME_GAP_S:
                return Moment(frame, last.mouth, last.speaking, None)
        mouth = self._finder.find(frame)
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

    def _restart(self) -> Utterance | None:
        self._finder, self._finished = self._new_finder(), False
        return self._gate.interrupt()
