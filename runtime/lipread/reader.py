"""The entry class. Profiles and cameras are imported on use, so that `read` starts sooner."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lipread.common.errors import LipreadError, WrongCallError
from lipread.face.mouths import MouthFinder, MouthInFace, MouthOnly
from lipread.face.mtcnn import Mtcnn
from lipread.listener import Listener
from lipread.profiles.lesson import DEFAULT_TAKES, Lesson
from lipread.recognise.reading import Reading
from lipread.recognise.vocabulary import ModelVocabulary
from lipread.recognise.words.bundle import Bundle
from lipread.recognise.words.network import WordNetwork
from lipread.segment.clip import Timing, clip_frames, find_utterance
from lipread.segment.gate import DEFAULT_PAUSE_S
from lipread.segment.utterance import Utterance
from lipread.video.ahead import decoded_ahead
from lipread.watcher import Watcher

if TYPE_CHECKING:
    from lipread.profiles.check import Check
    from lipread.profiles.store import Profile
    from lipread.profiles.taught import TaughtVocabulary
    from lipread.video.sources import SourceName

PathLike = str | os.PathLike[str]


class LipReader:
    """Reads words from lips. One reader serves one thread at a time.

    `model` is a bundle's folder, `words` the active vocabulary, and `mtcnn` a folder of face
    networks; each defaults to what the package ships. With `profile`, a name or a folder, the
    reader knows the words taught to it instead of the model's. `create` allows a profile that
    has no words yet, and makes it if need be. `decode_ahead` decodes files on a second thread;
    turn it off where other readers already fill the cores.
    """

    def __init__(
        self,
        model: PathLike | None = None,
        profile: PathLike | None = None,
        words: Sequence[str] | None = None,
        *,
        create: bool = False,
        mtcnn: PathLike | None = None,
        decode_ahead: bool = True,
    ) -> None:
        self._decode_ahead = decode_ahead
        self.network = WordNetwork(Bundle.from_folder(None if model is None else as_path(model)))
        self.vocabulary: ModelVocabulary | TaughtVocabulary
        if profile is None:
            self.vocabulary = ModelVocabulary(self.network, words)
        else:
            from lipread.profiles.store import Profile
            from lipread.profiles.taught import TaughtVocabulary

            self.vocabulary = TaughtVocabulary(Profile(profile, create=create), words)
            if not (create or self.words):
                raise LipreadError(f"the profile {self.profile.name!r} has no words; teach it some")
            self.vocabulary.learn()
        self._mtcnn_folder = None if mtcnn is None else as_path(mtcnn)

    @property
    def words(self) -> tuple[str, ...]:
        """The active vocabulary."""
        return self.vocabulary.words

    @property
    def profile(self) -> Profile:
        """The profile that is read: its takes, and the means to add and forget them."""
        return self._taught.profile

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
        utterance = self.utterance_in(path, Timing(start, end, fps), mouth)
        return self.read_utterance(utterance) if utterance else Reading()

    def listen(
        self,
        source: SourceName = None,
        mouth: bool = False,
        *,
        fps: float | None = None,
        pause: float = DEFAULT_PAUSE_S,
    ) -> Iterator[Reading]:
        """Yield a reading for each utterance from a camera, "picam", a file or a stream's URL."""
        from lipread.video.sources import open_source

        watcher = self.watcher(mouth, pause)
        with open_source(source, fps=fps) as frames:
            for moment in watcher.watch(frames):
                if moment.utterance:
                    yield self.read_utterance(moment.utterance)

    def listener(self, mouth: bool = False, *, pause: float = DEFAULT_PAUSE_S) -> Listener:
        """Something to push your own frames into."""
        return Listener(self.watcher(mouth, pause), self.read_utterance)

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
        """Prompts that add takes to the profile. Feed it the moments of a `watcher`."""
        return Lesson(words, self.profile.add, takes, ignore=ignore, shuffle=shuffle)

    def check(self) -> Check:
        """Learn any new takes, and tell how reliable each word is and which look alike."""
        return self._taught.learn().check

    def watcher(self, mouth: bool, pause_s: float = DEFAULT_PAUSE_S) -> Watcher:
        return Watcher(lambda: self.mouth_finder(mouth), pause_s)

    def read_utterance(self, utterance: Utterance) -> Reading:
        return self.vocabulary.read(utterance)

    def utterance_in(self, path: PathLike, timing: Timing, mouth: bool) -> Utterance | None:
        finder = self.mouth_finder(mouth)
        frames = clip_frames(as_path(path), timing)
        frames = decoded_ahead(frames) if self._decode_ahead else frames
        return find_utterance([finder.find(frame) for frame in frames], timing)

    def mouth_finder(self, mouth: bool) -> MouthFinder:
        """A fresh face stage, for one video."""
        return MouthOnly() if mouth else MouthInFace(self._mtcnn)

    @property
    def _taught(self) -> TaughtVocabulary:
        if isinstance(self.vocabulary, ModelVocabulary):
            raise WrongCallError("this needs a profile: LipReader(profile=NAME, create=True)")
        return self.vocabulary

    @functools.cached_property
    def _mtcnn(self) -> Mtcnn:
        return Mtcnn(self._mtcnn_folder)


def as_path(path: PathLike) -> Path:
    try:
        return Path(path)
    except TypeError:
        raise WrongCallError(f"expected a path, not {type(path).__name__}") from None
