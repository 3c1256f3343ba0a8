"""One time for frames and for what people ask, so that the two can be put in order."""

import time
from collections import deque

_FRAMES_COMPARED = 150


class Clock:
    """The machine's own time while `real_time`, and else that of the latest frame."""

    def __init__(self) -> None:
        self.real_time = True
        self._frame_s = 0.0
        self._offsets_s: deque[float] = deque(maxlen=_FRAMES_COMPARED)

    @property
    def now_s(self) -> float:
        return time.monotonic() if self.real_time else self._frame_s

    @property
    def offset_s(self) -> float:
        """From a frame's time to this clock's. Frames may queue, so the promptest one tells."""
        return min(self._offsets_s, default=0.0)

    def note_frame(self, time_s: float) -> None:
        self._frame_s = time_s
        self._offsets_s.append(self.now_s - time_s)
