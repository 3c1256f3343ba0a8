"""Clips whose mouths have been cut out and stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lipread.common.arrays import Floats
from lipread.face.mouths import CROP_SIZE_WH, Mouth
from lipread.face.window import Window
from lipread.segment.utterance import CONTEXT_S, Utterance
from lipread_train.data.clips import Clip

TRACK_DTYPE = np.dtype(
    [
        ("time_s", "f8"),
        ("centre", "c16"),
        ("across", "c16"),
        ("jumped", "?"),
        ("crop", "u1", CROP_SIZE_WH[::-1]),
    ]
)
"""A track is one such row for each frame of a recording that shows the mouth."""


def to_track(mouths: Sequence[Mouth]) -> Floats:
    rows = [(m.time_s, *m.window, m.jumped, m.crop) for m in mouths if m.window]
    return np.array(rows, TRACK_DTYPE)


def to_mouths(track: Floats, times_s: Floats) -> list[Mouth]:
    """All that the segmenter reads of the frames at `times_s`, as the face stage gave it."""
    seen = {
        time_s: Mouth(time_s, crop, Window(centre, across), jumped=jumped)
        for time_s, centre, across, jumped, crop in track.tolist()
    }
    return [seen.get(time_s) or Mouth(time_s) for time_s in times_s.tolist()]


@dataclass(frozen=True)
class Sample:
    clip: Clip
    digest: str
    """Identifies the recording by its content, whatever it is named."""
    track_file: Path
    start_s: float
    end_s: float

    def track(self) -> Floats:
        """The whole recording, mapped from disk and not loaded."""
        return np.asarray(np.load(self.track_file, mmap_mode="r"))

    def utterance(self) -> Utterance:
        track = self.track()
        first = np.searchsorted(track["time_s"], self.start_s - CONTEXT_S)
        last = np.searchsorted(track["time_s"], self.end_s + CONTEXT_S, side="right")
        rows = track[first:last].copy()
        return Utterance(rows["time_s"], rows["crop"], self.start_s, self.end_s)
