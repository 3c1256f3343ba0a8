"""Encode frames as a video file."""

import itertools
import tempfile
from collections.abc import Iterable
from pathlib import Path

import cv2

from lipread.common.arrays import Image
from lipread.common.errors import LipreadError
from lipread.video.names import opencv_name

_CONTAINERS = (".mp4", ".m4v", ".mov", ".mkv", ".avi")


def write_video(path: Path, images: Iterable[Image], fps: float) -> None:
    """Write BGR images as MPEG-4. The file appears whole or not at all."""
    if path.suffix.lower() not in _CONTAINERS:
        raise LipreadError(f"cannot write {path} as video; end its name in .mp4")
    images = iter(images)
    first = next(images)
    try:
        with tempfile.TemporaryDirectory(prefix=".lipread-", dir=path.parent) as folder:
            draft = Path(folder) / f"draft{path.suffix}"
            size_wh = first.shape[1], first.shape[0]
            codec = cv2.VideoWriter.fourcc(*"mp4v")
            with opencv_name(draft) as name:
                writer = cv2.VideoWriter(name, cv2.CAP_FFMPEG, codec, fps, size_wh)
            if not writer.isOpened():
                raise LipreadError(f"cannot write {path} as {size_wh} video at {fps:g} fps")
            try:
                for image in itertools.chain([first], images):
                    writer.write(image)
            finally:
                writer.release()
            draft.replace(path)
    except OSError as error:
        raise LipreadError(f"cannot write {path}: {error.strerror}") from error
