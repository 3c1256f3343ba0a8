"""The entry class."""

import functools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from lipread.clip import Timing, clip_frames, find_utterance
from lipread.errors import WrongCallError
from lipread.face.mouths import MouthFinder, MouthInFace, MouthOnly
from lipread.face.mtcnn import Mtcnn
from lipread.listener import Listener
from lipread.reading import Reading
from lipread.video.sources import SourceName, open_source
from lipread.watcher import Watcher
from lipread.words.gate import DEFAULT_PAUSE_S
from lipread.words.bundle import Bundle
from lipread.words.network import WordNetwork
from lipread.words.utterance import Utterance
from lipread.words.vocabulary import ModelVocabulary, Vocabulary

PathLike = str | os.PathLike[str]


class LipReader:
    """Reads words from lips. One reader serves one thread at a time.

    `model` is a bundle's folder, `words` the active vocabulary, and `mtcnn` a folder of face
    networks; each defaults to what the package ships.
    """

    def __init__(
        self,
        model: PathLike | None = None,
        profile: PathLike | None = None,
        words: Sequence[str] | None = None,
        *,
        mtcnn: PathLike | None = None,
    ) -> None:
        self.network = WordNetwork(Bundle.from_folder(None if model is None else as_path(model)))
        self.vocabulary: Vocabulary = ModelVocabulary(self.network, words)
        self._mtcnn_folder = None if mtcnn is None else as_path(mtcnn)

    @property
    def words(self) -> tuple[str, ...]:
        """The active vocabulary."""
        return self.vocabulary.words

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
        watcher = self.watcher(mouth, pause)
        with open_source(source, fps=fps) as frames:
            for moment in watcher.watch(frames):
                if moment.utterance:
                    yield self.read_utterance(moment.utterance)

    def listener(self, mouth: bool = False, *, pause: float = DEFAULT_PAUSE_S) -> Listener:
        """Something to push your own frames into."""
        return Listener(self.watcher(mouth, pause), self.read_utterance)

    def watcher(self, mouth: bool, pause_s: float = DEFAULT_PAUSE_S) -> Watcher:
        return Watcher(self.mouth_finder(mouth), pause_s)

    def read_utterance(self, utterance: Utterance) -> Reading:
        return self.vocabulary.read(utterance)

    def utterance_in(self, path: PathLike, timing: Timing, mouth: bool) -> Utterance | None:
        finder = self.mouth_finder(mouth)
        mouths = [finder.find(frame) for frame in clip_frames(as_path(path), timing)]
        return find_utterance(mouths, timing)

    def mouth_finder(self, mouth: bool) -> MouthFinder:
        """A fresh face stage, for one video."""
        return MouthOnly() if mouth else MouthInFace(self._mtcnn)

    @functools.cached_property
    def _mtcnn(self) -> Mtcnn:
        return Mtcnn(self._mtcnn_folder)


def as_path(path: PathLike) -> Path:
    try:
        return Path(path)
    except TypeError:
        raise WrongCallError(f"expected a path, not {type(path).__name__}") from None
