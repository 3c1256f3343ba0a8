"""Run the first five stages on video."""

import functools
from collections.abc import Iterable, Iterator, Sequence

import cv2

from lipread.common.arrays import Image
from lipread.common.errors import LipreadError
from lipread.video.frames import Frame
from lipread_train.data.recordings import is_mouth_only, recording_frames
from lipread_train.data.samples import Sample
from lipread_train.data.workers import map_on_all_cores
from lipread_train.papers.classical.region import face_ellipse, mouth_box, skin_mask
from lipread_train.papers.classical.tracking import Trace

_MARGIN_S = 0.06
"""Lips start to form a word before it sounds."""
_MOST_SIDE_PX = 720
_LEAST_FRAMES = 3
"""Two distances are the fewest that can vary."""


def images_between(frames: Iterable[Frame], start_s: float, end_s: float) -> Iterator[Image]:
    for frame in frames:
        if frame.time_s > end_s + _MARGIN_S:
            return
        if frame.time_s >= start_s - _MARGIN_S:
            yield frame.image


def trace_images(images: Iterable[Image], *, mouth: bool, mended: bool = False) -> Trace:
    faces, greys = [], []
    for image in map(_limited, images):
        faces.append(None if mouth else face_ellipse(skin_mask(image)))
        greys.append(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY))
    if len(greys) < _LEAST_FRAMES:
        raise LipreadError(f"too short: the classical reader needs {_LEAST_FRAMES} frames or more")
    mouths = greys if mouth else list(map(mouth_box(faces).cut, greys))
    return Trace.from_mouths(mouths, mended=mended)


def trace_samples(
    samples: Sequence[Sample], *, mouth: bool, mended: bool = False
) -> dict[Sample, Trace]:
    """Clips in which the reader finds no mouth are left out."""
    trace = functools.partial(_trace, mouth=mouth, mended=mended)
    outcomes = list(map_on_all_cores(trace, samples, "Tracking"))
    traces = {s: t for s, t in zip(samples, outcomes, strict=True) if isinstance(t, Trace)}
    if not traces:
        raise LipreadError(f"{outcomes[0]}")
    return traces


def _trace(sample: Sample, *, mouth: bool, mended: bool) -> Trace | str:
    path = sample.clip.path
    try:
        images = images_between(recording_frames(path), sample.start_s, sample.end_s)
        return trace_images(images, mouth=mouth or is_mouth_only(path), mended=mended)
    except LipreadError as error:
        return str(error)


def _limited(image: Image) -> Image:
    """An utterance is held in memory whole, which 4K frames would overflow."""
    scale = _MOST_SIDE_PX / min(image.shape[:2])
    if scale >= 1:
        return image
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
