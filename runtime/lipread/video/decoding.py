"""Take frames from OpenCV's decoder, past any that are damaged."""

import time
from collections.abc import Iterator

import cv2

from lipread.common.arrays import Image

_MOST_BAD_IN_A_ROW = 5
_TIMED_OUT_S = 2.0


def grabs(capture: cv2.VideoCapture) -> Iterator[None]:
    """Grab each frame. A damaged one fails as the end does, so only failures in a row end it."""
    failures = 0
    while failures <= _MOST_BAD_IN_A_ROW:
        asked_s = time.monotonic()
        if capture.grab():
            failures = 0
            yield
        elif time.monotonic() - asked_s > _TIMED_OUT_S:
            return
        else:
            failures += 1


def retrieved(capture: cv2.VideoCapture) -> Image | None:
    """The frame last grabbed, unless it is damaged."""
    try:
        decoded, image = capture.retrieve()
    except cv2.error:  # What a USB camera's torn JPEG gives.
        return None
    return image if decoded else None
