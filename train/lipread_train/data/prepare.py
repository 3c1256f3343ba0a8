"""Run the runtime's face stage over a data set, into a cache."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lipread.clip import Timing, find_utterance
from lipread.face.mouths import MouthInFace, MouthOnly
from lipread.face.mtcnn import Mtcnn
from lipread.video.files import read_frames
from lipread_train.data.clips import Clip
from lipread_train.data.samples import Sample, to_track


@dataclass(frozen=True)
class Prepared:
    samples: list[Sample]
    skipped: list[tuple[Path, str]]
    """Each clip that cannot be used, with the cause."""


def prepare_clips(clips: Sequence[Clip], cache: Path, *, mouth: bool = False) -> Prepared:
    cache.mkdir(parents=True, exist_ok=True)
    mtcnn = Mtcnn()
    samples = []
    for clip in clips:
        digest = hashlib.sha256(clip.path.read_bytes()).hexdigest()[:16]
        file = cache / f"{digest}.npy"
        start_s, end_s = clip.start_s, clip.end_s
        if not file.exists() or start_s is None or end_s is None:
            finder = MouthOnly() if mouth else MouthInFace(mtcnn)
            mouths = [finder.find(frame) for frame in read_frames(clip.path)]
            np.save(file, to_track(mouths))
            if start_s is None or end_s is None:
                if not (utterance := find_utterance(mouths, Timing())):
                    continue
                start_s, end_s = utterance.start_s, utterance.end_s
        samples.append(Sample(clip, digest, file, start_s, end_s))
    return Prepared(samples, [])
