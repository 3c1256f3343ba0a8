"""Recognition time, as CPU time, which other work on the machine disturbs least."""

import functools
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from lipread.segment.clip import Timing
from lipread.video.frames import VIDEO_SUFFIXES
from lipread_train.data.samples import Sample

_TIMED_FILES = 7


def median_s(runs: Sequence[Callable[[], object]]) -> float:
    """The first is also run once beforehand, to warm up."""
    times_s = []
    for run in [runs[0], *runs]:
        began_s = time.process_time()
        run()
        times_s.append(time.process_time() - began_s)
    return statistics.median(times_s[1:])


def file_to_word_s(
    read: Callable[[Path, Timing], object], samples: Sequence[Sample]
) -> float | None:
    """None where the clips are not video files."""
    runs = [
        functools.partial(read, clip.path, Timing(clip.start_s, clip.end_s))
        for clip in (sample.clip for sample in samples)
        if clip.path.suffix.lower() in VIDEO_SUFFIXES
    ]
    return median_s(runs[:_TIMED_FILES]) if runs else None
