"""MediaPipe's lip points in the cache: a second opinion on where the mouth is."""

from pathlib import Path

import numpy as np

from lipread.common.arrays import Floats
from lipread_train.data.samples import Sample

LIPS_FOLDER = "lips-1"
LIP_POINT_COUNT = 40
LIPS_DTYPE = np.dtype([("time_s", "f8"), ("points", "c8", LIP_POINT_COUNT)])
"""A row for each frame in which FaceMesh found a face. Points are x + yj, in pixels."""

_FARTHEST_CENTRE = 0.15
"""In crop widths. Further off, a corner of the lips leaves what the network sees."""
_NARROWEST_LIPS, _WIDEST_LIPS = 0.2, 0.9
_MOST_MISSED_SHARE = 1 / 3


def lips_file(cache: Path, digest: str) -> Path:
    return cache / LIPS_FOLDER / f"{digest}.npy"


def _lips_file_of(sample: Sample) -> Path:
    return lips_file(sample.track_file.parents[1], sample.digest)


def lips_at(sample: Sample, times_s: Floats) -> tuple[Floats, Floats]:
    """Which of the recording's frames at `times_s` have lip points, and those points."""
    try:
        lips = np.load(_lips_file_of(sample), mmap_mode="r")
    except (OSError, ValueError, EOFError):
        lips = np.empty(0, LIPS_DTYPE)
    # MediaPipe's environment has another OpenCV, which may round times differently.
    rows = np.searchsorted(lips["time_s"], times_s - 0.01)
    found = rows < np.searchsorted(lips["time_s"], times_s + 0.01)
    return found, lips["points"][rows[found]]


def crop_misses_mouth(sample: Sample) -> bool | None:
    """None where there are no lip points to judge by."""
    if not _lips_file_of(sample).exists():
        return None
    track = sample.track()
    spoken = track[slice(*np.searchsorted(track["time_s"], (sample.start_s, sample.end_s)))]
    found, points = lips_at(sample, spoken["time_s"])
    if not found.any():
        return None
    in_crop = (points - spoken["centre"][found, None]) / spoken["across"][found, None]
    widths = np.ptp(in_crop.real, axis=1)
    missed = (
        (abs(in_crop.mean(axis=1)) > _FARTHEST_CENTRE)
        | (widths < _NARROWEST_LIPS)
        | (widths > _WIDEST_LIPS)
    )
    return bool(missed.mean() > _MOST_MISSED_SHARE)
