"""Decode the next frames while this one is looked at."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from lipread.video.frames import Frame

_FRAMES_AHEAD = 4


def decoded_ahead(frames: Iterator[Frame]) -> Iterator[Frame]:
    """The same frames and errors, in order. OpenCV decodes outside Python's lock."""

    def fetch() -> Frame | None:
        return next(frames, None)

    with ThreadPoolExecutor(1) as decoder:
        pending = deque(decoder.submit(fetch) for _ in range(_FRAMES_AHEAD))
        while frame := pending.popleft().result():
            pending.append(decoder.submit(fetch))
            yield frame
