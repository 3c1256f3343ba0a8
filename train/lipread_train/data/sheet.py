"""A contact sheet of mouth crops, with those most likely to be bad on top."""

import base64
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from lipread.common.arrays import Floats
from lipread.common.files import private_file
from lipread.recognise.words.keyframes import frames_at
from lipread_train.data.samples import Sample
from lipread_train.pages import render_page

_FRAMES_PER_STRIP = 4
_MOST_MISSED, _MOST_UNUSUAL, _MOST_OTHERS = 300, 30, 300


def write_sheet(samples: Sequence[Sample], missed: Sequence[Sample], path: Path) -> None:
    """`missed` are the samples whose crop MediaPipe finds to miss the mouth."""
    shown = set(missed)
    rest = [sample for sample in samples if sample not in shown]
    unusual = _least_typical(rest)[: min(_MOST_UNUSUAL, len(rest) // 10)]
    shown.update(unusual)
    others = [sample for sample in rest if sample not in shown]
    picks = np.linspace(0, len(others) - 1, min(len(others), _MOST_OTHERS)).round().astype(int)
    groups = {
        "The crop misses the mouth, by MediaPipe's lip points": missed[:_MOST_MISSED],
        "Least like their speaker's other clips": unusual,
        "Clips from across the set": [others[index] for index in picks],
    }
    page = render_page(
        "sheet.html",
        clip_count=len(samples),
        groups={heading: list(map(_strip, group)) for heading, group in groups.items()},
    )
    with private_file(path, durable=False) as file:
        file.write(page)


def _least_typical(samples: Sequence[Sample]) -> list[Sample]:
    """One clip of each recording, the furthest from its speaker's usual look first."""
    by_speaker = defaultdict(list)
    for sample in {sample.digest: sample for sample in samples}.values():
        by_speaker[sample.clip.speaker].append(sample)
    distances: dict[Sample, float] = {}
    for own in by_speaker.values():
        looks = np.stack([_look(sample) for sample in own])
        distances.update(zip(own, (looks - np.median(looks, axis=0)).std(axis=1), strict=True))
    return sorted(distances, key=lambda sample: -distances[sample])


def _look(sample: Sample) -> Floats:
    mean = _frames(sample).mean(axis=0)
    small = cv2.resize(mean, (10, 8), interpolation=cv2.INTER_AREA).ravel()
    look: Floats = (small - small.mean()) / (small.std() + 1)
    return look


def _frames(sample: Sample) -> Floats:
    track = sample.track()
    shares = (np.arange(_FRAMES_PER_STRIP) + 0.5) / _FRAMES_PER_STRIP
    wanted_s = sample.start_s + shares * (sample.end_s - sample.start_s)
    return frames_at(wanted_s, track["time_s"], track["crop"])


def strip_jpeg(sample: Sample) -> str:
    """A few of its frames side by side, in base 64."""
    _, jpeg = cv2.imencode(".jpg", np.hstack(list(_frames(sample))).astype(np.uint8))
    return base64.b64encode(jpeg.tobytes()).decode()


def _strip(sample: Sample) -> dict[str, str]:
    return {"word": sample.clip.label, "name": sample.clip.name, "jpeg": strip_jpeg(sample)}
