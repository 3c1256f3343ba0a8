"""The push API, for callers who own their camera."""

from collections.abc import Callable

from lipread.arrays import Image
from lipread.reading import Reading
from lipread.video.frames import Frame
from lipread.watcher import Moment, Watcher
from lipread.words.utterance import Utterance


class Listener:
    def __init__(self, watcher: Watcher, read: Callable[[Utterance], Reading]) -> None:
        self._watcher, self._read = watcher, read

    def push(self, image: Image, time_s: float) -> Reading | None:
        """Take the next frame, and return the reading of an utterance that has just ended."""
        return self._reading(self._watcher.step(Frame(time_s, image)))

    def flush(self) -> Reading | None:
        """Read the utterance in progress, at the end of the video."""
        return self._reading(self._watcher.finish())

    def _reading(self, moment: Moment | None) -> Reading | None:
        return self._read(moment.utterance) if moment and moment.utterance else None
