"""Run MediaPipe's FaceMesh over recordings. It needs an environment without TensorFlow."""

import importlib.metadata
import warnings
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from lipread.common.errors import LipreadError
from lipread.common.files import private_file
from lipread.common.tflite import muted_stderr
from lipread_train.data.cache import open_index, part_of
from lipread_train.data.clips import Skipped
from lipread_train.data.lips import LIPS_DTYPE, LIPS_FOLDER, lips_file
from lipread_train.data.recordings import recording_frames
from lipread_train.data.workers import map_on_all_cores

_VERSION = "0.10.21"
"""The last that holds FaceMesh's model and sends no usage figures to Google."""
_NO_FACE = "FaceMesh found no face"


def store_lips(recordings: Sequence[Path], cache: Path) -> list[Skipped]:
    """Returns the recordings that are left without lip points."""
    _check_version()
    part_of(cache, LIPS_FOLDER)
    skipped, jobs = [], []
    with open_index(cache) as index:
        for path in recordings:
            try:
                jobs.append((path, lips_file(cache, index.digest(path))))
            except OSError as error:
                skipped.append(Skipped(path, f"cannot be read: {error.strerror}"))
    causes = map_on_all_cores(_store, jobs, "Marking lips")
    return skipped + [
        Skipped(path, cause) for (path, _), cause in zip(jobs, causes, strict=True) if cause
    ]


def _check_version() -> None:
    try:
        if importlib.metadata.version("mediapipe") == _VERSION:
            return
    except importlib.metadata.PackageNotFoundError:
        pass
    raise LipreadError(
        f"this needs MediaPipe {_VERSION}, in an environment of its own; "
        "in the lipread checkout, run: make landmarks DATA=..."
    )


def _store(job: tuple[Path, Path]) -> str | None:
    """Why the recording has no lip points, if it has none."""
    recording, file = job
    try:
        count = len(np.load(file, mmap_mode="r"))
    except (OSError, ValueError, EOFError):
        try:
            rows = _find_lips(recording)
        except LipreadError as error:
            return str(error)
        with private_file(file, durable=False) as draft:
            np.save(draft, np.array(rows, LIPS_DTYPE))
        count = len(rows)
    return None if count else _NO_FACE


def _find_lips(recording: Path) -> list[tuple[float, list[complex]]]:
    rows = []
    with muted_stderr(), warnings.catch_warnings(action="ignore"):
        from mediapipe.python.solutions.face_mesh import FACEMESH_LIPS, FaceMesh

        indices = sorted({index for edge in FACEMESH_LIPS for index in edge})
        with FaceMesh() as mesh:
            for frame in recording_frames(recording):
                height, width = frame.image.shape[:2]
                found = mesh.process(cv2.cvtColor(frame.image, cv2.COLOR_BGR2RGB))
                for face in found.multi_face_landmarks or ():
                    marks = [face.landmark[index] for index in indices]
                    rows.append((frame.time_s, [complex(m.x * width, m.y * height) for m in marks]))
    return rows
