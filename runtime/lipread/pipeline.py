"""The one way from frames to readings, for files, streams and pushed frames alike."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from lipread.common.errors import LipreadError
from lipread.face.mouths import Mouth, MouthFinder
from lipread.face.seen import SeenFace, is_undecided
from lipread.face.track import with_hindsight
from lipread.face.troubles import Trouble, frame_rate
from lipread.recognise.chain.runs import Runs
from lipread.recognise.phrases import Heard, Phrases, Result
from lipread.recognise.reading import Reading
from lipread.recognise.recogniser import NO_WORDS, Recogniser
from lipread.recognise.several import ROOM_FOR_SEVERAL_S, refuse_several
from lipread.segment.clip import Timing, find_utterance
from lipread.segment.gate import Found, Gate
from lipread.segment.utterance import LONGEST_STEP_S, Dropped, Utterance
from lipread.video.frames import LEAST_FPS, MIN_FRAME_GAP_S, Frame

__all__ = ["STAGES", "Clip", "Dropped", "Heard", "Moment", "Pipeline", "Result"]

STAGES = ("decode", "face", "trim", "word")

_log = logging.getLogger(__name__)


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

    @property
    def faces(self) -> tuple[SeenFace, ...]:
        return self.mouth.faces

    @property
    def troubles(self) -> tuple[Trouble, ...]:
        return self.mouth.troubles

    @property
    def stranger(self) -> bool:
        """Whether the followed face seems not to be the profile's owner's."""
        return any(face.followed and face.stranger for face in self.faces)

    @property
    def undecided(self) -> bool:
        """Whether several faces live, and nobody has said which is the user's."""
        return is_undecided(self.faces)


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
    While `chain` says so, an utterance may hold several words.
    """

    def __init__(
        self,
        new_finder: Callable[[], MouthFinder],
        segmenter: Gate | None = None,
        recogniser: Callable[[], Recogniser] = lambda: NO_WORDS,
        chain: Callable[[], bool] = lambda: False,
    ) -> None:
        self._new_finder, self._recogniser = new_finder, recogniser
        self._segmenter = segmenter or Gate()
        self._phrases = Phrases(self._segmenter, recogniser)
        self._runs, self._chain = Runs(self._segmenter, recogniser), chain
        self.finder = new_finder()
        self.after_stage: Callable[[str], None] = lambda _stage: None
        """Told each of `STAGES` as it ends."""
        self._last: Moment | None = None
        self._found: Frame | None = None
        """The last frame that the face stage saw."""
        self._used = False
        """Whether the face stage has seen a video that is over."""
        self._heard_until_s = -math.inf

    def follow(self, face_id: int) -> None:
        """Follow that one of a moment's `faces`, whatever the others do. From any thread."""
        self.finder.follow(face_id)

    def expect(self, prompt: str | None) -> None:
        """What a lesson is asking for, or None outside one. A phrase may have halts in it."""
        self._phrases.prompt = prompt

    def read_clip(self, frames: Iterable[Frame], timing: Timing) -> Clip:
        return self.read_mouths(self.mouths_in(frames), timing)

    def mouths_in(self, frames: Iterable[Frame]) -> list[Mouth]:
        self._renew_finder()
        self._used = True
        mouths = []
        for frame in frames:
            self.after_stage("decode")
            mouths.append(self._find(frame))
        self.after_stage("decode")
        return list(with_hindsight(mouths, math.inf))

    def read_mouths(self, mouths: Sequence[Mouth], timing: Timing) -> Clip:
        """A clip that has been through the face stage already."""
        utterance = find_utterance(mouths, timing)
        self.after_stage("trim")
        if frame_rate(utterance.times_s if utterance else [m.time_s for m in mouths]) < LEAST_FPS:
            raise LipreadError(Trouble.SLOW.reason)
        reading = self._read(utterance).reading if utterance else Reading()
        if reading.word is None and Trouble.COVERED in mouths[-1].troubles:
            raise LipreadError(Trouble.COVERED.reason)
        is_whole = timing.start_s is timing.end_s is None
        if is_whole and reading.candidates and mouths[-1].time_s > ROOM_FOR_SEVERAL_S:
            results = (result for _, result in self.watch_mouths(mouths))
            refuse_several([one.reading for one in results if isinstance(one, Heard)], reading)
        return Clip(mouths, utterance, reading)

    def read_row(self, mouths: Sequence[Mouth], timing: Timing) -> list[Reading]:
        """The words of a clip, for a pipeline that chains. Rest gives no reading."""
        results = self._vetted(tuple(result for _, result in self.watch_mouths(mouths)))
        if heard := [result.reading for result in results if isinstance(result, Heard)]:
            for result in results:
                if isinstance(result, Dropped) and result.was_try:
                    _log.warning("Not read at %.1f s: %s", result.start_s, result.reason)
            return heard
        # This names what is wrong with the clip, or finds a run that was cut out with no rest.
        clip = self.read_mouths(mouths, timing)
        return self._recogniser().chain.read(clip.utterance) if clip.utterance else [clip.reading]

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
        if found := self._found:  # Whom to follow is remembered across a mere break.
            self._used |= frame.image.shape != found.image.shape or frame.time_s < found.time_s
        if last := self._last:
            step_s = frame.time_s - last.mouth.time_s
            if frame.image.shape != last.frame.image.shape or not 0 <= step_s <= LONGEST_STEP_S:
                ended = self.interrupt()
            elif step_s < MIN_FRAME_GAP_S:
                return Moment(frame, last.mouth, last.speaking)
        self._renew_finder()
        if not self._last:
            self.finder.look_around()
        mouth = self._find(frame)
        results = ended + self._vetted(self._turn_to(mouth) + self._push(mouth))
        self._last = Moment(frame, mouth, self._segmenter.speaking, results)
        return self._last

    def finish(self) -> Moment | None:
        """The last moment again, if the end of the stream settles anything."""
        last, self._last, self._used = self._last, None, True
        results = self._vetted(self._settle(self._segmenter.flush(), None))
        return Moment(last.frame, last.mouth, False, results) if last and results else None

    def interrupt(self) -> tuple[Result, ...]:
        """The stream has broken off. Half a word would be misread, so it is dropped."""
        self._last = None
        return self._vetted(self._settle(self._segmenter.interrupt(), None))

    def _turn_to(self, mouth: Mouth) -> tuple[Result, ...]:
        """If it is another face's, drop what the last one began, and catch up with this one."""
        if mouth.earlier is None:
            return ()
        self._settle(self._segmenter.interrupt(), None)
        unheard = (each for each in mouth.earlier if each.time_s > self._heard_until_s)
        return tuple(result for each in unheard for result in self._push(each))

    def _vetted(self, results: tuple[Result, ...]) -> tuple[Result, ...]:
        """Slow video gives no word. The face stage learns whether it follows the right face."""
        vetted = tuple(map(_unless_too_slow, results))
        for result in vetted:
            is_word = isinstance(result, Heard) and result.reading.word is not None
            if is_word:
                self._heard_until_s = result.end_s
            if self._recogniser().words and (isinstance(result, Heard) or result.was_try):
                self.finder.credit(is_word)
        return vetted

    def _settle(self, found: list[Found], now_s: float | None) -> tuple[Result, ...]:
        """From the segmenter's answer to each mouth to results. `now_s` is None at the end."""
        if self._chain() and self._phrases.prompt is None:
            results = (*self._phrases.settle([], None), *self._runs.settle(found, now_s))
        else:
            self._runs.forget()
            results = tuple(self._phrases.settle(found, now_s))
        if any(isinstance(piece, Utterance) for piece in found):
            self.after_stage("word")
        return results

    def _renew_finder(self) -> None:
        if self._used:
            self.finder, self._used = self._new_finder(), False
            self._heard_until_s = -math.inf

    def _find(self, frame: Frame) -> Mouth:
        mouth, self._found = self.finder.find(frame), frame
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


def _unless_too_slow(result: Result) -> Result:
    if isinstance(result, Heard) and frame_rate(result.utterance.times_s) < LEAST_FPS:
        return Dropped(result.start_s, result.end_s, Trouble.SLOW.reason)
    return result
