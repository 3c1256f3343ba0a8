"""The unit that every source delivers."""

from dataclasses import dataclass

from lipread.common.arrays import Image

MIN_FRAME_GAP_S = 1 / 41
"""Closer frames add work and no information: 50 fps is read at 25, and 60 or 120 at 30 to 40."""

VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".mts", ".m2ts", ".ts"}
    | {".h264", ".264", ".wmv", ".flv", ".3gp", ".ogv", ".mjpeg", ".mjpg"}
)
"""In lower case. What counts as a video when a folder is searched."""


@dataclass(frozen=True)
class Frame:
    time_s: float
    image: Image
    """BGR, as OpenCV delivers it."""
