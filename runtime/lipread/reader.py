"""The entry class. Profiles and cameras are imported on use, so that `read` starts sooner."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from lipread.common.arrays import Image
from lipread.common.errors import LipreadError, WrongCallError
from lipread.conversation.lesson import Lesson
from lipread.conversation.listener import Listener
from lipread.conversation.prompts import DEFAULT_TAKES, plan_prompts
from lipread.face.mouths import MouthFinder, MouthInFace, MouthOnly
from lipread.face.mtcnn import Mtcnn
from lipread.face.seen import Box
from lipread.pipeline import Clip, Pipeline
from lipread.recognise.reading import Reading
from lipread.recognise.recogniser import ModelRecogniser, Recogniser, check_chains
from lipread.recognise.vocabulary import check_threshold, choose_words
from lipread.recognise.words.bundle import Bundle
from lipread.recognise.words.network import WordNetwork
from lipread.segment.clip import Timing, clip_frames
from lipread.segment.gate import DEFAULT_PAUSE_S, Gate
from lipread.segment.utterance import Utterance
from lipread.video.ahead import decoded_ahead

if TYPE_CHECKING:
    from lipread.profiles.check import Check
    from lipread.profiles.following import FollowedProfile
    from lipread.profiles.store import Profile
    from lipread.video.frames import Frame
    from lipread.video.sources import SourceName

PathLike = str | os.PathLike[str]


class LipReader:
    """Reads words from lips. One reader serves one thread at a time.

    `model` is a bundle's folder, `words` the active vocabulary, and `mtcnn` a folder of face
    networks; each defaults to what the package ships. With `profile`, a name or a folder, the
    reader knows the words taught to it instead of the model's. `threshold`, from 0 to 1, is the
    confidence below which a reading is unknown. `create` allows a profile that has no words yet,
    and makes it if need be. `decode_ahead` decodes files on a second thread; turn it off where
    other readers already fill the cores. With `region` (left, top, width and height, in percent
    of the picture), only a face that is in it is read.
    """

    def __init__(
        self,
        model: PathLike | None = None,
        profile: PathLike | None = None,
        words: Sequence[str] | None = None,
        *,
        threshold: float | None = None,
        create: bool = False,
        mtcnn: PathLike | None = None,
        decode_ahead: bool = True,
        region: Sequence[float] | None = None,
    ) -> None:
        check_threshold(threshold)
        self._region = None if region is None else Box.from_percent(region)
        self._decode_ahead = decode_ahead
        self.network = WordNetwork(Bundle.from_folder(None if model is None else as_path(model)))
        self._words: ModelRecogniser | FollowedProfile
        if profile is None:
            self._words = ModelRecogniser(self.network, words, threshold)
        else:
            from lipread.profiles.following import FollowedProfile
            from lipread.profiles.store import Profile

            opened = Profile(profile, create=create)
            wanted = None if words is None else choose_words(words, opened.words)
            self._words = FollowedProfile(opened, lambda taught: taught.only(wanted).at(threshold))
            if not (create or self.words):
                raise LipreadError(f"the profile {opened.name!r} has no words; teach it some")
        self._mtcnn_folder = None if mtcnn is None else as_path(mtcnn)

    @property
    def words(self) -> tuple[str, ...]:
        """The active vocabulary."""
        return self.recogniser().words

    @property
    def profile(self) -> Profile:
        """The profile that is read: its takes, and the means to add and forget them."""
        return self.taught.profile

    def read(
        self,
        path: PathLike,
        start: float | None = None,
        end: float | None = None,
        mouth: bool = False,
        *,
        fps: float | None = None,
    ) -> Reading:
        """Read a video file as one utterance: from `start` to `end` seconds, or less its rest."""
        return self.clip(path, Timing(start, end, fps), mouth).reading

    def read_chain(
        self,
        path: PathLike,
        start: float | None = None,
        end: float | None = None,
        mouth: bool = False,
        *,
        fps: float | None = None,
    ) -> list[Reading]:
        """Read the words of a video file, with or without rest between them."""
        timing, pipeline = Timing(start, end, fps), self.pipeline(mouth, chain=True)
        return pipeline.read_row(pipeline.mouths_in(self._frames(path, timing)), timing)

    def listen(
        self,
        source: SourceName = None,
        mouth: bool = False,
        *,
        fps: float | None = None,
        pause: float = DEFAULT_PAUSE_S,
        chain: bool = False,
    ) -> Iterator[Reading]:
        """Yield a reading for each utterance from a camera, "picam", a file or a stream's URL.

        With `chain`, an utterance may hold several words, and each gets its own reading.
        """
        from lipread.video.sources import open_source

        with open_source(source, fps=fps) as frames, self.learning_beside():
            recogniser = self.latest_recogniser if frames.live else self.recogniser
            pipeline = self.pipeline(mouth, pause, chain=chain, recogniser=recogniser)
            for moment in pipeline.watch(frames):
                for heard in moment.heard:
                    takes = self._take_files()
                    yield heard.reading
                    if self._take_files() != takes:  # What the caller teaches counts at once.
                        self.recogniser()

    def listener(
        self, mouth: bool = False, *, pause: float = DEFAULT_PAUSE_S, chain: bool = False
    ) -> Listener:
        """Something to push your own frames into."""
        return Listener(self.pipeline(mouth, pause, chain=chain), chain=chain)

    def teach(
        self,
        word: str | None,
        path: PathLike,
        start: float | None = None,
        end: float | None = None,
        mouth: bool = False,
        *,
        fps: float | None = None,
    ) -> str:
        """Add a video file as a take of `word`, or with None as something to ignore.

        Returns the take's id. It counts from the next reading on.
        """
        profile = self.profile
        utterance = self.utterance_in(path, Timing(start, end, fps), mouth)
        if not utterance:
            raise LipreadError("the mouth does not move, so there is nothing to learn")
        return profile.add(word, utterance)

    def lesson(
        self,
        words: Sequence[str],
        takes: int = DEFAULT_TAKES,
        *,
        ignore: int = 0,
        shuffle: bool = True,
    ) -> Lesson:
        """Prompts that add takes to the profile. Feed it the moments of a `watcher`.

        Without `shuffle` it suits a recording, which says the words in order and only once.
        """
        return Lesson(plan_prompts(words, takes, ignore, live=shuffle), self.taught, live=shuffle)

    def check(self) -> Check:
        """Learn any new takes, and tell how reliable each word is and which look alike."""
        self.taught.catch_up()
        return self.taught.learnt.check

    def watcher(self, mouth: bool, pause_s: float = DEFAULT_PAUSE_S) -> Pipeline:
        """A pipeline that finds utterances, and does not read them."""
        return Pipeline(lambda: self.mouth_finder(mouth), Gate(pause_s))

    def pipeline(
        self,
        mouth: bool,
        pause_s: float = DEFAULT_PAUSE_S,
        *,
        chain: bool = False,
        recogniser: Callable[[], Recogniser] | None = None,
    ) -> Pipeline:
        """By default it learns new takes before it reads, and so may keep a frame waiting."""
        recogniser = recogniser or self.recogniser
        if chain:
            check_chains(recogniser())
        return Pipeline(lambda: self.mouth_finder(mouth), Gate(pause_s), recogniser, lambda: chain)

    def recogniser(self) -> Recogniser:
        """For the profile as it is now. Learning new takes may last seconds."""
        return self._words if isinstance(self._words, ModelRecogniser) else self._words.catch_up()

    def latest_recogniser(self) -> Recogniser:
        """What has been learnt so far. This never waits."""
        return self._words if isinstance(self._words, ModelRecogniser) else self._words.recogniser

    def learning_beside(self) -> AbstractContextManager[None]:
        """Within it, another thread keeps `latest_recogniser` up with the profile."""
        words = self._words
        return nullcontext() if isinstance(words, ModelRecogniser) else words.following()

    def read_utterance(self, utterance: Utterance) -> Reading:
        return self.recogniser().read(utterance)

    def clip(self, path: PathLike, timing: Timing, mouth: bool) -> Clip:
        return self.pipeline(mouth).read_clip(self._frames(path, timing), timing)

    def utterance_in(self, path: PathLike, timing: Timing, mouth: bool) -> Utterance | None:
        return self.watcher(mouth).read_clip(self._frames(path, timing), timing).utterance

    def mouth_finder(
        self, mouth: bool, recogniser: Callable[[], Recogniser] | None = None
    ) -> MouthFinder:
        """A fresh face stage, for one video. It prefers whoever taught `recogniser` its words."""

        def likeness(crop: Image) -> float | None:
            return (recogniser or self.latest_recogniser)().owner_likeness(crop)

        return MouthOnly(likeness) if mouth else MouthInFace(self._mtcnn, likeness, self._region)

    def _frames(self, path: PathLike, timing: Timing) -> Iterator[Frame]:
        frames = clip_frames(as_path(path), timing)
        return decoded_ahead(frames) if self._decode_ahead else frames

    def _take_files(self) -> list[str]:
        return [] if isinstance(self._words, ModelRecogniser) else self.profile.take_files()

    @property
    def taught(self) -> FollowedProfile:
        """The profile, with what has been learnt from it."""
        if isinstance(self._words, ModelRecogniser):
            raise WrongCallError("this needs a profile: LipReader(profile=NAME, create=True)")
        return self._words

    @functools.cached_property
    def _mtcnn(self) -> Mtcnn:
        return Mtcnn(self._mtcnn_folder)


def as_path(path: PathLike) -> Path:
    try:
        return Path(path)
    except TypeError:
        raise WrongCallError(f"expected a path, not {type(path).__name__}") from None
