"""The unit that every source delivers."""

from dataclasses import dataclass
from typing import Protocol

from lipread.common.arrays import Image

MIN_FRAME_GAP_S = 1 / 41
"""Closer frames add work and no information: 50 fps is read at 25, and 60 or 120 at 30 to 40."""
LEAST_FPS = 9.0
"""The stated limit is 10, which cameras round their rates to. Slower video misses whole sounds."""

VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".mts", ".m2ts", ".ts"}
    | {".h264", ".264", ".wmv", ".flv", ".3gp", ".ogv", ".mjpeg", ".mjpg"}
)
"""In lower case. What counts as a video when a folder is searched."""


class Lens(Protocol):
    def focus_on(self, centre: complex, width_px: float) -> None:
        """Focus once on this square of the frame, and hold. From any thread; it does not wait."""


@dataclass(frozen=True)
class Frame:
    time_s: float
    image: Image
    """BGR, as OpenCV delivers it."""
    lens: Lens | None = None
    """The camera's, if it can be told where to focus."""
