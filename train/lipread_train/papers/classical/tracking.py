"""Stage five: follow the points, and reduce each one's path to one number."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from lipread.common.arrays import Floats, Image
from lipread_train.papers.classical.mended import courses
from lipread_train.papers.classical.points import COUNTS, Points, find_points, lip_size, to_square

_PIXEL_WEIGHT = 0.1
"""Against descriptors of length 1. By descriptor alone, points jump all over the mouth."""
_THUMBNAIL_WH = (16, 16)


@dataclass(frozen=True)
class Trace:
    """What is kept of one utterance. Each array has a row for each frame."""

    paths: Floats
    """The x and y of each of the 162 points. For the mended reader, of the HOG points alone."""
    found: Floats
    """The same before matching: in the order in which each frame gave them."""
    look_changes: Floats
    """How far each of those points' descriptors is from the next frame's."""
    histograms: Floats
    """Of each HOG point's gradient directions."""
    lip_sizes: Floats
    thumbnails: Image
    """No part of the reader: they show what the points had to go on."""

    @classmethod
    def from_mouths(cls, mouths: Sequence[Image], *, mended: bool = False) -> "Trace":
        kinds = list(zip(*(find_points(mouth, hog_only=mended) for mouth in mouths), strict=True))
        looks = [np.stack([points.descriptors for points in frames]) for frames in kinds]
        return cls(
            np.concatenate([follow(frames) for frames in kinds], axis=1),
            np.concatenate([[points.xy for points in frames] for frames in kinds], axis=1),
            np.hstack(list(map(step_lengths, looks))),
            looks[-1].reshape(len(mouths), COUNTS["HOG"], 4, -1).sum(axis=2, dtype=np.float32),
            np.array([lip_size(to_square(mouth)) for mouth in mouths], float),
            np.stack([cv2.resize(m, _THUMBNAIL_WH, interpolation=cv2.INTER_AREA) for m in mouths]),
        )

    @property
    def distances(self) -> Floats:
        """How far each point moves from each frame to the next."""
        return step_lengths(self.paths)

    def features(self, *, with_lip_size: bool = False, mended: bool = False) -> Floats:
        if mended:
            return courses(self.found[:, -COUNTS["HOG"] :], self.histograms)
        distances = self.distances
        if with_lip_size:
            distances = np.hstack([distances, np.abs(np.diff(self.lip_sizes, axis=0))])
        return coefficient_of_variation(distances)


def step_lengths(paths: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(np.diff(paths, axis=0), axis=2)
    return lengths


def follow(frames: Sequence[Points]) -> Floats:
    """The path of each point of the first frame: on to the nearest, in place and look together."""
    vectors = [np.hstack([_PIXEL_WEIGHT * xy, descriptors]) for xy, descriptors in frames]
    followed = np.arange(len(vectors[0]))
    path = [frames[0].xy]
    for before, after, points in zip(vectors, vectors[1:], frames[1:], strict=False):
        followed = cdist(before[followed], after).argmin(axis=1)
        path.append(points.xy[followed])
    return np.stack(path)


def coefficient_of_variation(distances: Floats) -> Floats:
    """Of each column; 0 for a point that never moves."""
    means = distances.mean(axis=0)
    ratios: Floats = distances.std(axis=0) / np.where(means > 1e-9, means, np.inf)
    return ratios
