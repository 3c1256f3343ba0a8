"""The push API, for callers who own their camera."""

import math
from collections import deque
from numbers import Real

import cv2
import numpy as np

from lipread.common.arrays import Image
from lipread.common.errors import WrongCallError
from lipread.pipeline import Moment, Pipeline
from lipread.recognise.reading import Reading
from lipread.video.files import MAX_PIXELS
from lipread.video.frames import Frame

_SIDES_PX = range(16, 16385)
_TO_BGR = {1: cv2.COLOR_GRAY2BGR, 4: cv2.COLOR_BGRA2BGR}
_LATEST_S = 1e11
"""Past any clock that counts seconds, and short of the Unix time in milliseconds."""
_LEAP_S, _MOST_LEAPS = 8.0, 10
"""Frames this far apart, this often in a row, are being timed in some smaller unit."""


class Listener:
    """A frame that is refused changes nothing, and the caller may reuse its buffer at once."""

    def __init__(self, pipeline: Pipeline, *, chain: bool = False) -> None:
        self._pipeline, self._chain = pipeline, chain
        self._due: deque[Reading] = deque()
        self._last_s = -math.inf
        self._leaps = 0

    def push(self, image: Image, time_s: float) -> Reading | None:
        """Take the next frame, and return the reading of an utterance that has just ended.

        `image` is uint8: grey, BGR or BGRA. `time_s` is in seconds, and never goes back.
        """
        image = _as_bgr(image)
        self._note(self._pipeline.step(Frame(self._advance(time_s), image)))
        return self._due.popleft() if self._due else None

    def flush(self) -> Reading | None:
        """Read the utterance in progress, at the end of the video. Another may then begin.

        With `chain` it may hold several words: call this until it returns None.
        """
        self._last_s, self._leaps = -math.inf, 0
        self._note(self._pipeline.finish())
        if self._chain:
            return self._due.popleft() if self._due else None
        due, self._due = self._due, deque()
        # There is no next call to give a second reading to, so a word goes before an unknown.
        return min(due, key=lambda reading: reading.word is None, default=None)

    def _advance(self, time_s: object) -> float:
        if not isinstance(time_s, Real) or not -_LATEST_S < time_s < _LATEST_S:  # type: ignore[operator]
            raise WrongCallError(f"time_s must be a finite number of seconds, not {time_s!r:.40}")
        seconds = float(time_s)
        if seconds < self._last_s:
            raise WrongCallError(
                f"time_s went back from {self._last_s:.3f} to {seconds:.3f}; "
                "use time.monotonic(), or call flush() before a new video"
            )
        leaps = self._leaps + 1 if seconds - self._last_s >= _LEAP_S else 0
        if leaps > _MOST_LEAPS:
            raise WrongCallError(
                f"frames keep coming {_LEAP_S:g} s or more apart; give time_s in seconds"
            )
        self._last_s, self._leaps = seconds, leaps
        return seconds

    def _note(self, moment: Moment | None) -> None:
        if moment:
            self._due.extend(heard.reading for heard in moment.heard)


def _as_bgr(image: object) -> Image:
    if not isinstance(image, np.ndarray):
        raise WrongCallError(f"a frame must be a numpy array, not {type(image).__name__}")
    if image.dtype != np.uint8:
        raise WrongCallError(f"a frame must be uint8, from 0 to 255, not {image.dtype}")
    if image.ndim < 2 or image.shape[2:] not in ((), (1,), (3,), (4,)):
        raise WrongCallError(
            f"a frame's shape must be (height, width), or that and 3 or 4, not {image.shape}"
        )
    height, width = image.shape[:2]
    if height not in _SIDES_PX or width not in _SIDES_PX or height * width > MAX_PIXELS:
        raise WrongCallError(f"a frame must be from 16x16 pixels to 8K, not {width}x{height}")
    # OpenCV would copy a flipped or sliced frame again for each patch that is cut from it.
    packed: Image = np.ascontiguousarray(image)
    channels = math.prod(image.shape[2:])
    return packed if channels == 3 else cv2.cvtColor(packed, _TO_BGR[channels])
