"""Time a pipeline's stages, for `demo`, `bench` and the benchmarks."""

import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from lipread.pipeline import STAGES, Pipeline
from lipread.reader import LipReader
from lipread.recognise.reading import Reading
from lipread.segment.clip import Timing, clip_frames
from lipread.video.frames import Frame

Clock = Callable[[], float]


@dataclass(frozen=True)
class TimedReading:
    reading: Reading
    frames: int
    stages_s: dict[str, float]


@dataclass(frozen=True)
class TimedListening:
    frames: int
    video_s: float
    busy_s: float
    waits_s: list[float]
    """For each utterance, how much video passed between its end and its being noticed."""
    computing_s: list[float]
    """For each utterance, the time from the frame that ended it to its reading."""


class _Stopwatch:
    def __init__(self, pipeline: Pipeline, clock: Clock) -> None:
        self._clock, pipeline.after_stage = clock, self._charge
        self.start()

    def start(self) -> None:
        self.stages_s, self._last_s = dict.fromkeys(STAGES, 0.0), self._clock()

    def _charge(self, stage: str) -> None:
        before_s, self._last_s = self._last_s, self._clock()
        self.stages_s[stage] += self._last_s - before_s


def time_reading(
    reader: LipReader, path: Path, timing: Timing, clock: Clock = time.perf_counter
) -> TimedReading:
    """FFmpeg decodes on threads of its own, so "decode" is only the wait for it."""
    pipeline = reader.pipeline(mouth=False)
    stopwatch = _Stopwatch(pipeline, clock)
    clip = pipeline.read_clip(clip_frames(path, timing), timing)
    return TimedReading(clip.reading, len(clip.mouths), stopwatch.stages_s)


def time_listening(
    reader: LipReader, frames: Iterable[Frame], clock: Clock = time.perf_counter
) -> TimedListening:
    """The time that `frames` takes to deliver is left out, as a camera's would be."""
    pipeline = reader.pipeline(mouth=False)
    stopwatch = _Stopwatch(pipeline, clock)
    busy_s, times_s, waits_s, computing_s = 0.0, [], [], []
    for frame in frames:
        times_s.append(frame.time_s)
        stopwatch.start()
        moment = pipeline.step(frame)
        busy_s += (spent_s := sum(stopwatch.stages_s.values()))
        for heard in moment.heard:
            computing_s.append(spent_s)
            waits_s.append(frame.time_s - heard.utterance.end_s)
    return TimedListening(len(times_s), times_s[-1] - times_s[0], busy_s, waits_s, computing_s)


def peak_memory_mb() -> float | None:
    """Of this process so far. None on Windows."""
    if sys.platform == "win32":
        return None
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
