"""Connect to USB cameras, and find the first camera that works."""

import contextlib
import os
import re
import sys
from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2

from lipread.common.arrays import Image
from lipread.common.errors import LipreadError
from lipread.video.decoding import grabs, retrieved
from lipread.video.frames import Lens

SIZE_WH = (640, 480)
"""Enough for a face within about a metre, and what nearly every camera gives at full rate."""
FPS = 30

_V4L2_DEVICES = Path("/sys/class/video4linux")
# A Pi lists its ribbon port and its codecs as video devices. They open, then deliver nothing.
_NOT_A_CAMERA = re.compile(r"unicam|rp1-cfe|bcm2835|pispbe|rpivid|rpi-hevc")


@dataclass(frozen=True)
class Shot:
    image: Image
    stamp_s: float | None
    """On the device's own clock, which may start anywhere. None if it has none to trust."""
    lens: Lens | None = None


Shots = Generator[Shot, None, None]
"""One connection. It raises LipreadError if it cannot be made, and ends when it is lost."""


def usb_shots(device: int | str) -> Shots:
    capture = cv2.VideoCapture(device, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
    try:
        if not capture.isOpened():
            raise LipreadError(_why_not_open(device))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE_WH[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE_WH[1])
        capture.set(cv2.CAP_PROP_FPS, FPS)
        # Only V4L2 reports when the frame was taken.
        yield from captured_shots(
            capture,
            stamped=sys.platform == "linux",
            if_none="the camera opens but delivers no frames; close other programs that use it. "
            "For a ribbon camera, the source is picam",
        )
    finally:
        capture.release()


def captured_shots(capture: cv2.VideoCapture, *, stamped: bool, if_none: str) -> Shots:
    delivered = False
    for _ in grabs(capture):
        if (image := retrieved(capture)) is not None:
            delivered = True
            yield Shot(image, capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 if stamped else None)
    if not delivered:
        raise LipreadError(if_none)


def first_camera_shots(ribbon: Callable[[], Shots]) -> Shots:
    """USB cameras come first: one that is plugged in beside a ribbon camera is there to be used."""
    problems = []
    usb: list[Callable[[], Shots]] = [partial(usb_shots, index) for index in _usb_indices()]
    for connect in [*usb, ribbon]:
        try:
            with contextlib.closing(connect()) as shots:
                yield from shots
            return
        except LipreadError as error:
            problems.append(error)
    if len(problems) > 1:
        raise problems[0]
    raise LipreadError(f"no USB camera is plugged in, and {problems[0]}")


def _usb_indices() -> list[int]:
    if sys.platform != "linux":
        return [0, 1]
    indices = []
    for name_file in _V4L2_DEVICES.glob("video*/name"):
        with contextlib.suppress(OSError):  # It is being unplugged.
            if not _NOT_A_CAMERA.match(name_file.read_text(errors="replace")):
                indices.append(int(name_file.parent.name.removeprefix("video")))
    return sorted(indices)


def _why_not_open(device: int | str) -> str:
    if sys.platform != "linux":
        return "cannot open the camera; plug it in, and let this program use it in privacy settings"
    path = Path(device if isinstance(device, str) else f"/dev/video{device}")
    if not path.exists():
        return f"there is no camera at {path}; plug it in, or name another source"
    if not os.access(path, os.R_OK | os.W_OK):
        return f"no permission for {path}; run `sudo usermod -aG video $USER` and log in again"
    return (
        f"cannot open {path} as a camera; close other programs that use it, "
        "the lipread service included (`sudo systemctl stop lipread`)"
    )
