"""Run the runtime's face stage over a recording, into the cache and back."""

import functools
import itertools
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy

from lipread.common.arrays import Floats
from lipread.common.files import private_file
from lipread.face.mouths import MouthInFace, MouthOnly
from lipread.face.mtcnn import Mtcnn
from lipread.face.track import with_hindsight
from lipread_train.data.recordings import recording_frames
from lipread_train.data.samples import TRACK_DTYPE, to_track

_FRAMES_AT_ONCE = 256
_HINDSIGHT_S = 10.0


def _times_file(track_file: Path) -> Path:
    """Holds the time of every frame, including those without a face, which a track leaves out."""
    return track_file.with_suffix(".times.npy")


def write_track(recording: Path, track_file: Path, *, mouth: bool, one_utterance: bool) -> None:
    """Rows go to disk as they come, so that an hour of video needs no more memory than a word."""
    finder = MouthOnly() if mouth else MouthInFace(_mtcnn(track_file.parent))
    times_s, row_count = [], 0
    with private_file(track_file, durable=False) as file:
        _write_header(file, 0)
        frames = recording_frames(recording, one_utterance=one_utterance)
        mouths = with_hindsight(map(finder.find, frames), _HINDSIGHT_S)
        while batch := list(itertools.islice(mouths, _FRAMES_AT_ONCE)):
            rows = to_track(batch)
            file.write(rows.tobytes())
            row_count += len(rows)
            times_s += [mouth.time_s for mouth in batch]
        _write_header(file, row_count)
        with private_file(_times_file(track_file), durable=False) as times:
            np.save(times, times_s)


def load_track(track_file: Path) -> tuple[Floats, Floats]:
    """The track, mapped from disk, and the times of all frames."""
    return np.asarray(np.load(track_file, mmap_mode="r")), np.load(_times_file(track_file))


def _write_header(file: IO[bytes], row_count: int) -> None:
    """NumPy pads the header so that its length does not depend on the count."""
    file.seek(0)
    header = {"descr": TRACK_DTYPE.descr, "fortran_order": False, "shape": (row_count,)}
    npy.write_array_header_1_0(file, header)


@functools.lru_cache(maxsize=1)
def _mtcnn(_track_folder: Path) -> Mtcnn:
    """Loaded once for a track folder, whose name changes with the networks."""
    return Mtcnn()
