"""File names as OpenCV can take them."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lipread.video.frames import VIDEO_SUFFIXES


@contextmanager
def opencv_name(path: Path) -> Iterator[str]:
    """A name for `path` that holds while OpenCV opens it."""
    # An absolute path keeps FFmpeg from taking "a:b.mp4" for a protocol.
    name = str(path.absolute())
    is_video = path.suffix.lower() in VIDEO_SUFFIXES
    # OpenCV crashes on a name that is not UTF-8, and "%d.png" would open a series of other files.
    if name.encode(errors="replace").decode() == name and (is_video or "%" not in name):
        yield name
        return
    with tempfile.TemporaryDirectory(prefix="lipread-") as folder:
        link = Path(folder) / f"video{path.suffix if is_video else ''}"
        link.symlink_to(name)
        yield str(link)
