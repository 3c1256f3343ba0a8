"""Capture on a thread of its own, so that a camera never waits for the reader."""

import contextlib
import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lipread.common.errors import LipreadError
from lipread.video.cameras import Shots
from lipread.video.frames import Frame
from lipread.video.thinning import Thinning

# A stream opens with seconds of video at once, so the queue is long. Age bounds the delay.
_MAX_QUEUED_FRAMES, _MAX_QUEUED_BYTES = 300, 128 << 20
_MAX_QUEUED_S = 1.5
_RETRY_S = 1.0
_STALL_S = 3.0
"""Drivers take 10 s or more to give up on a silent camera. The user should hear of it sooner."""
_REMINDER_S = 0.25
_LONGEST_STAMP_STEP_S = 10.0

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class NoSignal:
    reason: str


class Clock:
    """Seconds since the first frame, rising whatever a device's stamps do."""

    def __init__(self, fps: float | None = None) -> None:
        self._fps = fps
        self._time_s = 0.0
        self._arrived_s: float | None = None
        self._stamp_s: float | None = None
        self._connected = False

    def disconnect(self) -> None:
        self._stamp_s, self._connected = None, False

    def tick(self, stamp_s: float | None, arrived_s: float) -> float:
        if self._arrived_s is not None:
            step_s = arrived_s - self._arrived_s
            if self._fps and self._connected:
                step_s = 1 / self._fps
            elif stamp_s is not None and self._stamp_s is not None:
                stamp_step_s = stamp_s - self._stamp_s
                step_s = stamp_step_s if 0 < stamp_step_s < _LONGEST_STAMP_STEP_S else step_s
            self._time_s += step_s
        self._stamp_s, self._arrived_s, self._connected = stamp_s, arrived_s, True
        return self._time_s


class LiveSource:
    """Frames from `connect`, which is called again whenever its connection is lost.

    Without `wait`, it is an error if the first connection fails. `is_recording` tells, once
    connected, that there is no camera behind it: then no frame is dropped, and the end is the end.
    """

    def __init__(
        self,
        connect: Callable[[], Shots],
        *,
        fps: float | None = None,
        wait: bool = False,
        is_recording: Callable[[], bool] = lambda: False,
    ) -> None:
        self.dropped = 0
        self._connect, self._retrying, self._is_recording = connect, wait, is_recording
        self._clock = Clock(fps)
        self._changed = threading.Condition()
        self._frames: deque[tuple[float, Frame]] = deque()
        """Each with the time that it was queued."""
        self._problem: str | None = None
        self._error: LipreadError | None = None
        self._delivered = self._ended = False
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)

    @property
    def live(self) -> bool:
        return not self._is_recording()

    def open(self) -> None:
        self._thread.start()
        with self._changed:
            self._changed.wait_for(lambda: self._delivered or self._problem or self._ended)
            if self._error and not self._delivered:
                raise self._error

    def close(self) -> None:
        self._closing.set()
        with self._changed:
            self._changed.notify_all()
        self._thread.join(_STALL_S)

    def __iter__(self) -> Iterator[Frame]:
        had_signal = True
        for event in self.events():
            if isinstance(event, Frame):
                yield event
            elif had_signal:
                _log.warning("No video: %s. Trying again.", event.reason)
            had_signal = isinstance(event, Frame)

    def events(self) -> Iterator[Frame | NoSignal]:
        """Frames, and while there are none, a few times a second, the reason."""
        last_s = time.monotonic()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._frames or self._ended, _REMINDER_S)
                frame = self._frames.popleft()[1] if self._frames else None
                problem, ended = self._problem, self._ended
                self._changed.notify_all()
            if frame:
                yield frame
                last_s = time.monotonic()
            elif ended:
                break
            elif problem or time.monotonic() - last_s > _STALL_S:
                yield NoSignal(problem or "the camera has stopped delivering frames")
        if self._error:
            raise self._error

    def _run(self) -> None:
        try:
            while self._capture_until_lost() and not self._closing.wait(_RETRY_S):
                self._clock.disconnect()
        except LipreadError as error:
            self._error = error
        except Exception as error:
            self._error = LipreadError(f"capture has died: {error!r}")
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify_all()

    def _capture_until_lost(self) -> bool:
        """Whether to connect again."""
        problem = "the camera was disconnected"
        thinning = Thinning()
        try:
            with contextlib.closing(self._connect()) as shots:
                for shot in shots:
                    if self._closing.is_set():
                        return False
                    time_s = self._clock.tick(shot.stamp_s, time.monotonic())
                    if thinning.keeps(frame := Frame(time_s, shot.image, shot.lens)):
                        self._offer(frame)
        except LipreadError as error:
            if not (self._retrying and self.live):
                raise
            problem = str(error)
        if not self.live:
            return False
        with self._changed:
            self._problem = problem
            self._changed.notify_all()
        return True

    def _offer(self, frame: Frame) -> None:
        room = min(_MAX_QUEUED_FRAMES, max(2, _MAX_QUEUED_BYTES // frame.image.nbytes))
        with self._changed:
            if not self.live:
                self._changed.wait_for(lambda: len(self._frames) < room or self._closing.is_set())
            now_s = time.monotonic()
            self._frames.append((now_s, frame))
            while self.live and (
                len(self._frames) > room or now_s - self._frames[0][0] > _MAX_QUEUED_S
            ):
                self._frames.popleft()
                self.dropped += 1
            self._problem, self._delivered, self._retrying = None, True, True
            self._changed.notify_all()
