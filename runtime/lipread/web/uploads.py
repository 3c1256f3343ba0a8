"""Read uploaded videos, one at a time, with networks that listening does not use."""

import functools
import threading
from collections.abc import Iterator
from pathlib import Path

from lipread.common.errors import LipreadError
from lipread.conversation.settings import ListenSettings
from lipread.pipeline import Pipeline
from lipread.reader import LipReader
from lipread.recognise.reading import Reading
from lipread.segment.clip import Timing, clip_frames
from lipread.video.frames import Frame
from lipread.web.words import ServedWords

MAX_UPLOAD_BYTES = 200_000_000
MAX_WAITING = 24
TOO_LARGE = f"larger than the limit of {MAX_UPLOAD_BYTES // 10**6} MB; cut the video to one word"


class BusyError(LipreadError):
    """The same request may succeed later."""


class Uploads:
    def __init__(self, words: ServedWords, settings: ListenSettings) -> None:
        self._words, self._settings = words, settings
        self._places = threading.Semaphore(MAX_WAITING)
        self._turn = threading.Lock()
        self._closed = False

    def read(self, video: Path, timing: Timing, mouth: bool) -> Reading:
        if not self._places.acquire(blocking=False):
            raise BusyError(f"{MAX_WAITING} videos are waiting already; send this one later")
        try:
            with self._turn:
                return self._read(video, timing, mouth)
        finally:
            self._places.release()

    def close(self) -> None:
        """Make the readings in progress give up, so that their files are deleted."""
        self._closed = True

    def _read(self, video: Path, timing: Timing, mouth: bool) -> Reading:
        if not (recogniser := self._words.catch_up()).words:
            raise LipreadError(
                f"the profile {self._words.profile.name!r} has no words; teach it some"
            )
        pipeline = Pipeline(lambda: self._reader.mouth_finder(mouth), None, lambda: recogniser)
        return pipeline.read_clip(self._frames(video, timing), timing).reading

    def _frames(self, path: Path, timing: Timing) -> Iterator[Frame]:
        for frame in clip_frames(path, timing):
            if self._closed:
                raise BusyError("the server is stopping")
            yield frame

    @functools.cached_property
    def _reader(self) -> LipReader:
        return LipReader(self._settings.model)
