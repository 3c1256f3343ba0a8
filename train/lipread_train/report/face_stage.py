"""MTCNN in float against MTCNN in int8, on a few of the data set's recordings."""

import itertools
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lipread.common.arrays import Floats
from lipread.face.mtcnn import Face, Mtcnn, network_input
from lipread.face.search import FaceSearch
from lipread.face.tracker import FaceTracker
from lipread.face.window import cut
from lipread.video.frames import Frame
from lipread_convert.mtcnn import convert_mtcnn
from lipread_train.data.lips import crop_misses_mouth, lips_at
from lipread_train.data.recordings import is_mouth_only, recording_frames
from lipread_train.data.samples import Sample
from lipread_train.statistics import Proportion
from lipread_train.training.bundling import calibration_samples

_RECORDINGS, _FRAMES = 18, 40
_CALIBRATION_FRAME_STEP = 13
_PATCHES = {"pnet": (48, 4.0), "rnet": (24, 1.0), "onet": (48, 1.0)}
"""Each network's patch: its side in pixels, and its width in faces."""
_LOOKS = ((0j, 1.0), (0.12 - 0.1j, 1.25), (0.5 + 0.6j, 0.8))
"""Centres and widths: on the face, near it and beside it, as the networks meet them."""
_TOLERANCE = 1.1


class _Marks(NamedTuple):
    times_s: Floats
    landmarks: Floats
    """Five for each frame; NaN without a face."""
    seconds: Floats


def compare_face_stages(samples: Sequence[Sample]) -> dict[str, Any] | None:
    """None where too few recordings show a whole face. Distances are shares of the eyes'."""
    with_face = {s.digest: s for s in samples if not is_mouth_only(s.clip.path)}
    chosen = calibration_samples(list(with_face.values()), 0, len(with_face))
    # Those with MediaPipe's points come first, so that marking a part of the set is enough.
    misses = {sample: crop_misses_mouth(sample) for sample in chosen}
    chosen = sorted(chosen, key=lambda sample: misses[sample] is None)[:_RECORDINGS]
    tested = [sample for index, sample in enumerate(chosen) if index % 3 != 1]
    exact = Mtcnn()
    if not (patches := _calibration_patches(exact, chosen[1::3])):
        return None
    with tempfile.TemporaryDirectory() as folder:
        convert_mtcnn(Path(folder), patches)
        stages = {"float": exact, "int8": Mtcnn(Path(folder))}
    marks = {name: [_mark(mtcnn, sample) for sample in tested] for name, mtcnn in stages.items()}
    figures = {name: _figures(own, tested) for name, own in marks.items()}
    shifts = [
        abs(a.landmarks - b.landmarks) / _eye_distance(a)
        for a, b in zip(marks["float"], marks["int8"], strict=True)
    ]
    checked = Proportion.from_outcomes(miss for miss in misses.values() if miss is not None)
    return {
        "recordings": len(tested),
        **figures,
        "landmark_shift": _mean(shifts),
        "better": "int8" if _int8_is_better(figures["float"], figures["int8"]) else "float",
        "crop_misses_mediapipe_lips": checked.to_json() if checked.count else None,
    }


def _frames(sample: Sample) -> Iterator[Frame]:
    face_s = sample.track()["time_s"][0]
    frames = (frame for frame in recording_frames(sample.clip.path) if frame.time_s >= face_s)
    return itertools.islice(frames, _FRAMES)


def _follower(mtcnn: Mtcnn) -> Callable[[Frame], Face | None]:
    """Finds the largest face in a video's frames, and then keeps up with it."""
    search = FaceSearch(mtcnn)
    tracker: FaceTracker | None = None

    def follow(frame: Frame) -> Face | None:
        nonlocal tracker
        if tracker:
            return tracker.follow(frame)
        if face := search.anywhere(frame.image):
            tracker = FaceTracker(mtcnn, frame, face)
        return face

    return follow


def _calibration_patches(mtcnn: Mtcnn, samples: Sequence[Sample]) -> dict[str, list[Floats]]:
    patches = defaultdict(list)
    for sample in samples:
        follow = _follower(mtcnn)
        for frame in itertools.islice(_frames(sample), 0, None, _CALIBRATION_FRAME_STEP):
            if not (face := follow(frame)):
                continue
            for name, (side_px, faces) in _PATCHES.items():
                for centre, width in _LOOKS:
                    window = face.window.part(centre, width * faces)
                    patches[name].append(network_input(cut(frame.image, window, (side_px,) * 2)))
    return patches


def _mark(mtcnn: Mtcnn, sample: Sample) -> _Marks:
    """Every frame is marked, with no smoothing, so that this is the networks' own jitter."""
    follow, rows = _follower(mtcnn), []
    # The first search at a frame size also plans P-Net's graphs, which is not to be timed.
    _follower(mtcnn)(next(_frames(sample)))
    for frame in _frames(sample):
        started = time.perf_counter()
        face = follow(frame)
        seconds = time.perf_counter() - started
        rows.append((frame.time_s, face.landmarks if face else (np.nan,) * 5, seconds))
    return _Marks(*map(np.array, zip(*rows, strict=True)))


def _figures(all_marks: Sequence[_Marks], samples: Sequence[Sample]) -> dict[str, Any]:
    jitters, offsets = [], []
    for marks, sample in zip(all_marks, samples, strict=True):
        unit = _eye_distance(marks)
        # The eyes and nose do not speak, and a second difference takes out steady head motion.
        jitters.append(abs(np.diff(marks.landmarks[:, :3], 2, axis=0)) / np.sqrt(6) / unit)
        found, points = lips_at(sample, marks.times_s)
        offsets.append((marks.landmarks[found, 3:].mean(axis=1) - points.mean(axis=1)) / unit)
    seen = np.concatenate([np.isfinite(marks.landmarks[:, 0]) for marks in all_marks])
    follows = np.concatenate([marks.seconds[1:] for marks in all_marks])
    return {
        "frames_with_a_face": Proportion.from_outcomes(seen).to_json(),
        "jitter": _mean(jitters),
        "search_ms": 1000 * float(np.median([marks.seconds[0] for marks in all_marks])),
        "follow_ms": 1000 * float(np.median(follows)),
        "mouth_offset_from_mediapipe": _mean([abs(offset) for offset in offsets]),
        "mouth_jitter_against_mediapipe": _mean([abs(np.diff(o)) / np.sqrt(2) for o in offsets]),
    }


def _eye_distance(marks: _Marks) -> float:
    return _mean([abs(marks.landmarks[:, 1] - marks.landmarks[:, 0])]) or 1.0


def _mean(parts: Sequence[Floats]) -> float | None:
    values = np.concatenate([part.ravel() for part in parts])
    known = values[np.isfinite(values)]
    return float(known.mean()) if len(known) else None


def _int8_is_better(exact: dict[str, Any], int8: dict[str, Any]) -> bool:
    """Speed is its only gain, so it must be clearly faster and hardly any worse."""
    return bool(
        int8["frames_with_a_face"]["hits"] >= exact["frames_with_a_face"]["hits"]
        and int8["follow_ms"] * _TOLERANCE < exact["follow_ms"]
        and (int8["jitter"] or 0) <= _TOLERANCE * (exact["jitter"] or 0)
    )
