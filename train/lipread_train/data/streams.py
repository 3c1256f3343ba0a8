"""A data set as continuous video: its long recordings as they are, and its takes joined by rest."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lipread.common.errors import LipreadError
from lipread.video.files import read_frames
from lipread.video.frames import VIDEO_SUFFIXES, Frame
from lipread_train.data.clips import Clip, Skipped
from lipread_train.data.recordings import recording_frames
from lipread_train.measure.joining import JoinedTakes

_LONGEST_TAKE_S = 12.0

Span = tuple[Clip, float, float]
"""A clip, with its start and end in the stream."""


@dataclass(frozen=True)
class Recording:
    """Whatever its clips do not label should get no answer."""

    path: Path
    clips: Sequence[Clip]

    def frames(self) -> Iterable[Frame]:
        return recording_frames(self.path)

    def spans(self) -> list[Span]:
        return [(clip, clip.start_s or 0.0, clip.end_s or math.inf) for clip in self.clips]

    def place(self, time_s: float) -> str:
        return f"{self.path.name} at {time_s:.1f} s"


class Joined:
    def __init__(self, clips: Sequence[Clip]) -> None:
        self.clips = random.Random(0).sample(clips, len(clips))
        self.path = clips[0].path
        self._takes = JoinedTakes(clip.path for clip in self.clips)

    def frames(self) -> Iterable[Frame]:
        return self._takes

    def spans(self) -> list[Span]:
        """Known once the frames have been drawn."""
        clips = {clip.path: clip for clip in self.clips}
        return [(clips[span.take], span.start_s, span.end_s) for span in self._takes.spans]

    def place(self, time_s: float) -> str:
        return min(self.spans(), key=lambda span: max(span[1] - time_s, time_s - span[2]))[0].name


Stream = Recording | Joined


def as_streams(clips: Sequence[Clip]) -> tuple[list[Stream], list[Skipped]]:
    """Takes are joined where they share a speaker and a frame size."""
    by_path: dict[Path, list[Clip]] = defaultdict(list)
    for clip in clips:
        by_path[clip.path].append(clip)
    streams: list[Stream] = []
    takes: dict[object, list[Clip]] = defaultdict(list)
    skipped = []
    for path, own in by_path.items():
        try:
            if any(clip.start_s is not None or clip.end_s is not None for clip in own):
                streams.append(Recording(path, own))
            elif shape := _shape_of_take(path):
                takes[own[0].speaker, shape].append(own[0])
            elif own[0].word:
                raise LipreadError("too long for a take; give its start and end in a manifest")
            else:
                streams.append(Recording(path, own))
        except LipreadError as error:
            skipped.append(Skipped(path, str(error)))
    return [*streams, *map(Joined, takes.values())], skipped


def _shape_of_take(path: Path) -> tuple[int, ...] | None:
    """None for a recording that is too long to be one."""
    if path.suffix.lower() not in VIDEO_SUFFIXES:
        raise LipreadError("only video files can be joined into a stream")
    shapes = list(_shapes(path))
    if len(shapes) < 2:
        raise LipreadError("a take needs two frames or more")
    return shapes[-1]


def _shapes(path: Path) -> Iterator[tuple[int, ...] | None]:
    for frame in read_frames(path):
        if frame.time_s > _LONGEST_TAKE_S:
            yield None
            return
        yield frame.image.shape
