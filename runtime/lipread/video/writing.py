"""Encode frames as a video file."""

import itertools
from collections.abc import Iterable
from pathlib import Path

import cv2

from lipread.common.arrays import Image
from lipread.common.errors import LipreadError
from lipread.common.files import draft_of
from lipread.video.container import is_cut_off
from lipread.video.names import opencv_name

_CONTAINERS = (".mp4", ".m4v", ".mov", ".mkv", ".avi")


def write_video(path: Path, images: Iterable[Image], fps: float, trailer: bytes = b"") -> None:
    """Write BGR images as MPEG-4, and then `trailer`. The file appears whole or not at all."""
    if path.suffix.lower() not in _CONTAINERS:
        raise LipreadError(f"cannot write {path} as video; end its name in .mp4")
    images = iter(images)
    first = next(images)
    try:
        with draft_of(path) as draft:
            size_wh = first.shape[1], first.shape[0]
            codec = cv2.VideoWriter.fourcc(*"mp4v")
            with opencv_name(draft) as name:
                writer = cv2.VideoWriter(name, cv2.CAP_FFMPEG, codec, fps, size_wh)
            if not writer.isOpened():
                raise LipreadError(f"cannot write {path} as {size_wh} video at {fps:g} fps")
            written = 0
            try:
                for image in itertools.chain([first], images):
                    writer.write(image)
                    written += 1
            finally:
                writer.release()
            # OpenCV says nothing when the disk fills up.
            if is_cut_off(draft) or _count_frames(draft) < written:
                raise LipreadError(f"cannot write all of {path}; is the disk full?")
            with draft.open("ab") as file:
                file.write(trailer)
    except OSError as error:
        raise LipreadError(f"cannot write {path}: {error.strerror}") from error


def _count_frames(path: Path) -> int:
    with opencv_name(path) as name:
        undecoded = cv2.VideoCapture(name, cv2.CAP_FFMPEG, [cv2.CAP_PROP_FORMAT, -1])
    try:
        return sum(iter(undecoded.grab, False))
    finally:
        undecoded.release()
