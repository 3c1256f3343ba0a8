"""Keep one of each clip, so that no copy can sit on the other side of a split."""

import base64
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from lipread.common.arrays import Floats
from lipread.recognise.words.keyframes import frames_at
from lipread_train.data.clips import Skipped
from lipread_train.data.samples import Sample

_MOMENTS, _SIZE_WH = 12, (10, 8)
_SAME_DURATION_S = 0.05
_FARTHEST_COPY = 0.05
"""As 1 - correlation. Re-encoding adds up to 0.045; real takes are 0.1 or more apart."""
_RIVAL_RANK, _CLOSER_THAN_RIVAL = 3, 0.15
"""Takes can be very alike, so a copy must also be this much closer than the third closest one."""


class Fingerprint(NamedTuple):
    """How the mouth moves over a whole recording, coarsely enough to survive re-encoding."""

    duration_s: float
    motion: str
    """int8 values, in base 64."""

    @classmethod
    def from_track(cls, track: Floats) -> "Fingerprint":
        times_s = track["time_s"]
        frames = frames_at(np.linspace(times_s[0], times_s[-1], _MOMENTS), times_s, track["crop"])
        small = np.stack([cv2.resize(f, _SIZE_WH, interpolation=cv2.INTER_AREA) for f in frames])
        motion = small - small.mean(axis=0)
        values = np.rint(motion * 127 / max(np.abs(motion).max(), 1e-3)).astype(np.int8)
        return cls(float(times_s[-1] - times_s[0]), base64.b64encode(values.tobytes()).decode())


def drop_duplicates(samples: Sequence[Sample]) -> tuple[list[Sample], list[Skipped]]:
    """The first of its copies stands for a clip, unless they disagree about the word."""
    copies = defaultdict(list)
    for sample in samples:
        copies[sample.digest, sample.start_s, sample.end_s].append(sample)
    kept, skipped = [], []
    for group in copies.values():
        first, *others = group
        if all(other.clip.word == first.clip.word for other in others):
            kept.append(first)
            skipped += [Skipped(s.clip.path, f"a duplicate of {first.clip.path}") for s in others]
            continue
        for clip in (sample.clip for sample in group):
            rival = next(other.clip for other in group if other.clip.word != clip.word)
            cause = f"labelled {clip.label!r}, but the same clip is {rival.label!r} as {rival.path}"
            skipped.append(Skipped(clip.path, cause))
    return kept, skipped


def drop_reencoded(
    samples: Sequence[Sample], fingerprints: Mapping[Path, Fingerprint]
) -> tuple[list[Sample], list[Skipped]]:
    """Only recordings with the same labels are compared, which keeps a large set quick."""
    words_in, saying = defaultdict(list), defaultdict(list)
    for clip in (sample.clip for sample in samples):
        words_in[clip.path].append((clip.word, clip.start_s, clip.end_s))
    for path, words in words_in.items():
        saying[tuple(words)].append(path)
    originals = {
        paths[copy]: paths[original]
        for paths in saying.values()
        if len(paths) > 2
        for copy, original in _copies([fingerprints[path] for path in paths])
    }
    return (
        [sample for sample in samples if sample.clip.path not in originals],
        [Skipped(copy, f"a re-encoded duplicate of {path}") for copy, path in originals.items()],
    )


def _copies(fingerprints: Sequence[Fingerprint]) -> Iterator[tuple[int, int]]:
    """The index of each copy, with that of an earlier recording that it repeats."""
    durations_s = np.array([fingerprint.duration_s for fingerprint in fingerprints])
    motions = np.array(
        [np.frombuffer(base64.b64decode(motion), np.int8) for _, motion in fingerprints], np.float32
    )
    motions /= np.maximum(np.linalg.norm(motions, axis=1, keepdims=True), 1)
    for index, motion in enumerate(motions):
        distances = 1 - motions @ motion
        rival = np.sort(distances)[min(_RIVAL_RANK, len(distances) - 1)]
        limit = min(_CLOSER_THAN_RIVAL * rival, _FARTHEST_COPY)
        alike = (distances < limit) & (abs(durations_s - durations_s[index]) < _SAME_DURATION_S)
        if alike[:index].any():
            yield index, int(alike.argmax())
