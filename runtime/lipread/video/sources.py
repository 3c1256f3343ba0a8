"""Open whatever SOURCE names."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from lipread.video.files import read_frames
from lipread.video.frames import Frame

SourceName = str | int | os.PathLike[str] | None
"""A camera's index or device, "picam", a file or a stream's URL. None is the first camera."""


class Source(Protocol):
    live: bool
    """False for a file, which is read as fast as it can be and drops nothing."""

    def __iter__(self) -> Iterator[Frame]: ...


class FileSource:
    live = False

    def __init__(self, path: Path, fps: float | None) -> None:
        self._path, self._fps = path, fps

    def __iter__(self) -> Iterator[Frame]:
        return read_frames(self._path, fps=self._fps)


@contextmanager
def open_source(name: SourceName, *, fps: float | None = None) -> Iterator[Source]:
    yield FileSource(Path(str(name)), fps)
