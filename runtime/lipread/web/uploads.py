"""Read uploaded videos, one at a time, with networks that listening does not use."""

import functools
import shutil
import tempfile
import threading
from pathlib import Path
from typing import IO

from lipread.common.errors import LipreadError
from lipread.conversation.settings import ListenSettings
from lipread.face.mouths import Mouth
from lipread.reader import LipReader
from lipread.recognise.reading import Reading
from lipread.segment.clip import Timing, clip_frames, find_utterance
from lipread.web.library import CurrentWords, Library

MAX_UPLOAD_BYTES = 200_000_000
MAX_WAITING = 24
TOO_LARGE = f"larger than the limit of {MAX_UPLOAD_BYTES // 10**6} MB; cut the video to one word"


class BusyError(LipreadError):
    """The same request may succeed later."""


class Uploads:
    def __init__(self, library: Library, settings: ListenSettings) -> None:
        self._library, self._settings = library, settings
        self._places = threading.Semaphore(MAX_WAITING)
        self._turn = threading.Lock()
        self._closed = False

    def read(self, video: IO[bytes], timing: Timing, mouth: bool) -> Reading:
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

    def _read(self, video: IO[bytes], timing: Timing, mouth: bool) -> Reading:
        self._words.update()
        if not self._words.edition.active:
            raise LipreadError(f"the profile {self._library.name!r} has no words; teach it some")
        with tempfile.TemporaryDirectory(prefix="lipread-") as folder:
            # The sender's name for it is not used: FFmpeg tells the format from the content.
            path = Path(folder, "upload")
            with path.open("wb") as file:
                shutil.copyfileobj(video, file)
            utterance = find_utterance(self._mouths(path, timing, mouth), timing)
        return self._words.read(utterance) if utterance else Reading()

    def _mouths(self, path: Path, timing: Timing, mouth: bool) -> list[Mouth]:
        finder, mouths = self._reader.mouth_finder(mouth), []
        for frame in clip_frames(path, timing):
            if self._closed:
                raise BusyError("the server is stopping")
            mouths.append(finder.find(frame))
        return mouths

    @functools.cached_property
    def _reader(self) -> LipReader:
        return LipReader(self._settings.model)

    @functools.cached_property
    def _words(self) -> CurrentWords:
        return CurrentWords(self._library)
