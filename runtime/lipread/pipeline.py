"""The one way from frames to readings, for files, streams and pushed frames alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from lipread.face.mouths import Mouth, MouthFinder
from lipread.recognise.reading import Reading
from lipread.recognise.recogniser import NO_WORDS, Recogniser
from lipread.segment.clip import Timing, find_utterance
from lipread.segment.gate import Gate
from lipread.segment.splitter import LONGEST_STEP_S
from lipread.segment.utterance import Utterance
from lipread.video.frames import MIN_FRAME_GAP_S, Frame

STAGES = ("decode", "face", "trim", "word")


@dataclass(frozen=True)
class Heard:
    utterance: Utterance
    reading: Reading

    @property
    def start_s(self) -> float:
        return self.utterance.start_s

    @property
    def end_s(self) -> float:
        return self.utterance.end_s


@dataclass(frozen=True)
class Dropped:
    """A movement that is no utterance."""

    start_s: float
    end_s: float
    reason: str


Result = Heard | Dropped


@dataclass(frozen=True)
class Moment:
    """What came of one frame of a stream."""

    frame: Frame
    mouth: Mouth
    speaking: bool
    results: tuple[Result, ...] = ()
    """The movements that this frame settles, oldest first."""

    @property
    def heard(self) -> list[Heard]:
        return [result for result in self.results if isinstance(result, Heard)]


@dataclass(frozen=True)
class Clip:
    """A whole video, taken as one utterance. That is None if the mouth never moves."""

    mouths: Sequence[Mouth]
    utterance: Utterance | None
    reading: Reading


class Pipeline:
    """Face stage, segmenter and recogniser, for one thread.

    `new_finder` makes a face stage for each video. `recogniser` is asked for each utterance, so
    that another thread can swap one for the next. Without it, utterances are found and not read.
    """

    def __init__(
        self,
        new_finder: Callable[[], MouthFinder],
        segmenter: Gate | None = None,
        recogniser: Callable[[], Recogniser] = lambda: NO_WORDS,
    ) -> None:
        self._new_finder, self._recogniser = new_finder, recogniser
        self._segmenter = segmenter or Gate()
        self.finder = new_finder()
        self.after_stage: Callable[[str], None] = lambda _stage: None
        """Told each of `STAGES` as it ends."""
        self._last: Moment | None = None
        self._used = False
        """Whether the face stage has seen a video that is over."""

    def read_clip(self, frames: Iterable[Frame], timing: Timing) -> Clip:
        self._renew_finder()
        self._used, mouths = True, []
        for frame in frames:
            self.after_stage("decode")
            mouths.append(self._find(frame))
        self.after_stage("decode")
        return self.read_mouths(mouths, timing)

    def read_mouths(self, mouths: Sequence[Mouth], timing: Timing) -> Clip:
        """A clip that has been through the face stage already."""
        utterance = find_utterance(mouths, timing)
        self.after_stage("trim")
        return Clip(mouths, utterance, self._read(utterance).reading if utterance else Reading())

    def watch(self, frames: Iterable[Frame]) -> Iterator[Moment]:
        """A whole stream."""
        yield from map(self.step, frames)
        if last := self.finish():
            yield last

    def watch_mouths(self, mouths: Iterable[Mouth]) -> Iterator[tuple[float, Result]]:
        """A stream that has been through the face stage: each result, and the time it came."""
        now_s = 0.0
        for mouth in mouths:
            now_s = mouth.time_s
            yield from ((now_s, result) for result in self._push(mouth))
        yield from ((now_s, result) for result in self._settle(self._segmenter.flush(), None))

    def step(self, frame: Frame) -> Moment:
        """A stream's next frame. One that follows too closely keeps the last one's mouth.

        The stream starts afresh when the frames change size, or their time jumps or goes back.
        """
        ended: tuple[Result, ...] = ()
        if last := self._last:
            step_s = frame.time_s - last.mouth.time_s
            if frame.image.shape != last.frame.image.shape or not 0 <= step_s <= LONGEST_STEP_S:
                ended = self.interrupt()
            elif step_s < MIN_FRAME_GAP_S:
                return Moment(frame, last.mouth, last.speaking)
        self._renew_finder()
        mouth = self._find(frame)
        results = ended + self._push(mouth)
        self._last = Moment(frame, mouth, self._segmenter.speaking, results)
        return self._last

    def finish(self) -> Moment | None:
        """The last moment again, if the end of the stream settles anything."""
        last, self._last, self._used = self._last, None, True
        results = self._settle(self._segmenter.flush(), None)
        return Moment(last.frame, last.mouth, False, results) if last and results else None

    def interrupt(self) -> tuple[Result, ...]:
        """The stream has broken off. Half a word would be misread, so it is dropped."""
        self._used |= self._last is not None
        self._last = None
        return self._settle(self._segmenter.interrupt(), None)

    def _settle(self, found: Utterance | Dropped | None, now_s: float | None) -> tuple[Result, ...]:
        """From the segmenter's answer to each mouth to results. `now_s` is None at the end."""
        if found is None:
            return ()
        return (found if isinstance(found, Dropped) else self._read(found),)

    def _renew_finder(self) -> None:
        if self._used:
            self.finder, self._used = self._new_finder(), False

    def _find(self, frame: Frame) -> Mouth:
        mouth = self.finder.find(frame)
        self.after_stage("face")
        return mouth

    def _push(self, mouth: Mouth) -> tuple[Result, ...]:
        found = self._segmenter.push(mouth)
        self.after_stage("trim")
        return self._settle(found, mouth.time_s)

    def _read(self, utterance: Utterance) -> Heard:
        reading = self._recogniser().read(utterance)
        self.after_stage("word")
        return Heard(utterance, reading)
