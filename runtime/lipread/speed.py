"""Time the stages of reading and of listening, for `demo`, `bench` and the benchmarks."""

import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from lipread.reader import LipReader
from lipread.recognise.reading import Reading
from lipread.segment.clip import Timing, clip_frames, find_utterance
from lipread.video.frames import Frame

Clock = Callable[[], float]

STAGES = ("decode", "face", "trim", "word")


@dataclass(frozen=True)
class TimedReading:
    reading: Reading
    frames: int
    stages_s: dict[str, float]


@dataclass(frozen=True)
class TimedListening:
    frames: int
    video_s: float
    watching_s: float
    """Spent on the face stage and the gate, over all frames."""
    waits_s: list[float]
    """For each utterance, how much video passed between its end and its being noticed."""
    computing_s: list[float]
    """For each utterance, the time from the frame that ended it to its reading."""

    @property
    def busy_s(self) -> float:
        return self.watching_s + sum(self.computing_s)


class _Laps:
    def __init__(self, clock: Clock) -> None:
        self._clock, self._last_s = clock, clock()

    def lap(self) -> float:
        before_s, self._last_s = self._last_s, self._clock()
        return self._last_s - before_s


def time_reading(
    reader: LipReader, path: Path, timing: Timing, clock: Clock = time.perf_counter
) -> TimedReading:
    """FFmpeg decodes on threads of its own, so "decode" is only the wait for it."""
    finder, mouths = reader.mouth_finder(mouth=False), []
    stages_s, laps = dict.fromkeys(STAGES, 0.0), _Laps(clock)
    for frame in clip_frames(path, timing):
        stages_s["decode"] += laps.lap()
        mouths.append(finder.find(frame))
        stages_s["face"] += laps.lap()
    stages_s["decode"] += laps.lap()
    utterance = find_utterance(mouths, timing)
    stages_s["trim"] = laps.lap()
    reading = reader.read_utterance(utterance) if utterance else Reading()
    stages_s["word"] = laps.lap()
    return TimedReading(reading, len(mouths), stages_s)


def time_listening(
    reader: LipReader, frames: Iterable[Frame], clock: Clock = time.perf_counter
) -> TimedListening:
    """The time that `frames` takes to deliver is left out, as a camera's would be."""
    watcher = reader.watcher(mouth=False)
    watching_s, times_s, waits_s, computing_s = 0.0, [], [], []
    for frame in frames:
        times_s.append(frame.time_s)
        laps = _Laps(clock)
        if utterance := watcher.step(frame).utterance:
            reader.read_utterance(utterance)
            computing_s.append(laps.lap())
            waits_s.append(frame.time_s - utterance.end_s)
        else:
            watching_s += laps.lap()
    return TimedListening(len(times_s), times_s[-1] - times_s[0], watching_s, waits_s, computing_s)


def peak_memory_mb() -> float | None:
    """Of this process so far. None on Windows."""
    if sys.platform == "win32":
        return None
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
