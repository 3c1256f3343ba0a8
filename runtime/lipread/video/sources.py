"""Open whatever SOURCE names."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Protocol

from lipread.common.errors import WrongCallError
from lipread.common.urls import is_url, without_secrets
from lipread.video.cameras import Shots, first_camera_shots, usb_shots
from lipread.video.capture import LiveSource, NoSignal
from lipread.video.files import read_frames
from lipread.video.frames import Frame
from lipread.video.picam import picam_shots
from lipread.video.streams import Stream

SourceName = str | int | os.PathLike[str] | None
"""A camera's index or device, "picam", a file or a stream's URL. None is the first camera."""


class Source(Protocol):
    dropped: int
    """How many frames were lost because the reader fell behind."""

    @property
    def live(self) -> bool:
        """False for a file, which is read as fast as it can be and drops nothing."""

    def __iter__(self) -> Iterator[Frame]:
        """While a camera is unplugged, this logs a warning and waits for it."""

    def events(self) -> Iterator[Frame | NoSignal]:
        """The same frames, for a caller who has things to do while a camera is unplugged."""


class FileSource:
    live = False
    dropped = 0

    def __init__(self, path: Path, fps: float | None) -> None:
        self._path, self._fps = path, fps

    def __iter__(self) -> Iterator[Frame]:
        return read_frames(self._path, fps=self._fps)

    def events(self) -> Iterator[Frame]:
        return iter(self)


@contextmanager
def open_source(
    name: SourceName, *, fps: float | None = None, wait: bool = False
) -> Iterator[Source]:
    """`fps` replaces the source's own timing. `wait` accepts a camera that is not there yet."""
    text = _as_text(name)
    if fps is not None and not (isinstance(fps, int | float) and 1 <= fps <= 1000):
        raise WrongCallError("fps must be from 1 to 1000")
    if is_file(text):
        yield FileSource(Path(str(text)), fps)
        return
    if connect := _camera(text):
        source = LiveSource(connect, fps=fps, wait=wait)
    else:
        stream = Stream(str(text))
        source = LiveSource(
            stream.shots, fps=fps, wait=wait, is_recording=lambda: stream.is_recording
        )
    with closing(source):
        source.open()
        yield source


def source_label(name: SourceName) -> str:
    """What to call a source in output: as it was given, less any password."""
    text = _as_text(name)
    return "camera" if text is None else without_secrets(text) if is_url(text) else text


def is_file(name: SourceName) -> bool:
    """Whether `open_source` takes the name for a file's, whether or not one exists."""
    text = _as_text(name)
    return not (_camera(text) or is_url(str(text)))


def _as_text(name: SourceName) -> str | None:
    if name is None:
        return None
    if isinstance(name, str | os.PathLike):
        return os.fsdecode(name)
    if isinstance(name, int) and name >= 0:
        return str(name)
    raise WrongCallError(f"a source is a camera's number, 'picam', a path or a URL, not {name!r}")


def _camera(text: str | None) -> Callable[[], Shots] | None:
    if text is None:
        return partial(first_camera_shots, picam_shots)
    if text == "picam":
        return picam_shots
    # OpenCV takes an index of 100 or more for the number of a backend.
    if re.fullmatch(r"[0-9]{1,2}", text):
        return partial(usb_shots, int(text))
    # Not only /dev/videoN: udev gives cameras links with names that last.
    if text.startswith("/dev/") and not Path(text).is_file():
        return partial(usb_shots, text)
    return None
