"""Decode a video file to upright, square-pixelled, timestamped frames."""

import math
from collections.abc import Iterator
from pathlib import Path

import cv2

from lipread.common.arrays import Image
from lipread.common.errors import LipreadError
from lipread.video.container import HEAD_BYTES, is_cut_off, starts_like_video
from lipread.video.decoding import grabs, retrieved
from lipread.video.frames import Frame
from lipread.video.names import opencv_name
from lipread.video.thinning import Thinning

MAX_PIXELS = 8192 * 4352
_RATE_WHEN_UNSTATED = 30.0
_NOT_A_VIDEO = "not a video, or a damaged one; check that it plays, and convert it to H.264 MP4"


def read_frames(
    path: Path, *, start_s: float = 0.0, end_s: float = math.inf, fps: float | None = None
) -> Iterator[Frame]:
    """Yield the frames from `start_s` to `end_s`. `fps` overrides the file's own timing."""
    capture = _open(path)
    try:
        stretch_xy = _pixel_stretch(capture)
        thinning = Thinning()
        count = 0
        for time_s in _grab_times(capture, fps):
            count += 1
            if time_s > end_s:
                return
            # Seeking is inexact or ignored in many files; grabbing skips only the colour work.
            if time_s < start_s or thinning.is_too_soon(time_s):
                continue
            image = retrieved(capture)
            if image is not None and thinning.keeps(Frame(time_s, image)):
                yield Frame(time_s, _stretch(image, stretch_xy))
        _check_ending(path, count)
    finally:
        capture.release()


def _open(path: Path) -> cv2.VideoCapture:
    try:
        _check_start(path)
        with opencv_name(path) as name:
            capture = cv2.VideoCapture(name, cv2.CAP_FFMPEG)
    except FileNotFoundError:
        raise LipreadError("no such file; check the name") from None
    except (OSError, ValueError) as error:
        raise LipreadError(f"cannot open the file: {getattr(error, 'strerror', error)}") from None
    if not capture.isOpened():
        _check_whole(path)
        raise LipreadError(_NOT_A_VIDEO)
    width, height = capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
    if width * height > MAX_PIXELS:
        raise LipreadError(f"{width:.0f}x{height:.0f} is past the limit of 8K; scale it down")
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return capture


def _check_start(path: Path) -> None:
    if path.is_dir():
        raise LipreadError("this is a folder; name the video files in it")
    if path.exists() and not path.is_file():
        raise LipreadError("this is a pipe or a device; save the video as a file first")
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if not head:
        raise LipreadError("the file is empty; record or copy it again")
    if not starts_like_video(head):
        raise LipreadError(_NOT_A_VIDEO)


def _grab_times(capture: cv2.VideoCapture, fps: float | None) -> Iterator[float]:
    """Grab each frame and yield its time: 0 for the first, and always rising."""
    stated_fps = capture.get(cv2.CAP_PROP_FPS)
    step_s = 1 / (fps or (stated_fps if 1 <= stated_fps <= 480 else _RATE_WHEN_UNSTATED))
    first_s: float | None = None
    time_s = -step_s
    for _ in grabs(capture):
        stamp_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        if first_s is None:
            first_s = stamp_s
        # Raw H.264 stamps every frame 0; MPG and AVI do so for their last few.
        stamped = not fps and stamp_s - first_s > time_s
        time_s = stamp_s - first_s if stamped else time_s + step_s
        yield time_s


def _pixel_stretch(capture: cv2.VideoCapture) -> tuple[float, float]:
    wide, tall = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    # Slight anamorphism (PAL's 12:11, say) is within what faces differ by anyway.
    if wide <= 0 or tall <= 0 or 0.9 < wide / tall < 1.1 or not 0.2 < wide / tall < 5:
        return 1.0, 1.0
    turned = capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180 == 90
    stretch_x, stretch_y = max(1.0, wide / tall), max(1.0, tall / wide)
    return (stretch_y, stretch_x) if turned else (stretch_x, stretch_y)


def _stretch(image: Image, stretch_xy: tuple[float, float]) -> Image:
    if stretch_xy == (1.0, 1.0):
        return image
    return cv2.resize(image, None, fx=stretch_xy[0], fy=stretch_xy[1])


def _check_ending(path: Path, frame_count: int) -> None:
    _check_whole(path)
    if frame_count == 0:
        raise LipreadError("no frame could be decoded; convert the file to H.264 MP4")
    if frame_count == 1:
        raise LipreadError("this is a still picture; reading lips needs a video")


def _check_whole(path: Path) -> None:
    if is_cut_off(path):
        raise LipreadError("the file is cut off before its end; copy or record it again")
