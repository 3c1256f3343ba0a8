"""The face stage as a whole: a frame goes in, a mouth crop comes out."""

import math
from dataclasses import dataclass
from typing import Protocol

from lipread.common.arrays import Image
from lipread.face.mtcnn import Face, Mtcnn
from lipread.face.nose_flow import NoseFlow
from lipread.face.tracker import FaceTracker
from lipread.face.window import Window, cut
from lipread.video.frames import Frame

CROP_SIZE_WH = (80, 64)
"""Profiles and caches store this. A network sees a part of it, so there is room to augment."""

_LANDMARK_GAP_S, _STILL_LANDMARK_GAP_S = 0.19, 0.47
"""Flow drifts only while the head moves or something is in the way."""
_SMALL_MOVE, _LARGE_MOVE = 0.03, 0.08
"""Shares of the crop's width. Past a large move, flow waits for the landmarks to confirm it."""
_JUMP = 0.025
"""Of the crop's width too."""


@dataclass(frozen=True)
class Mouth:
    """One frame's mouth. `crop` is None while no face is seen."""

    time_s: float
    crop: Image | None = None
    window: Window | None = None
    """Where in the frame the crop was cut."""
    face: Face | None = None
    """The latest landmarks, which may be a few frames old. None for mouth-only video."""
    jumped: bool = False
    """The window has just caught up with the face, so this crop does not continue the last."""


class MouthFinder(Protocol):
    """Takes one video's frames in order, and never waits for a later frame."""

    def find(self, frame: Frame) -> Mouth: ...


class MouthInFace:
    def __init__(self, mtcnn: Mtcnn) -> None:
        self._tracker = FaceTracker(mtcnn)
        self._nose_flow: NoseFlow | None = None
        self._face: Face | None = None
        self._marked_s = -math.inf
        self._moved = 0j

    def find(self, frame: Frame) -> Mouth:
        if self._nose_flow:
            self._moved += self._nose_flow.follow_flow(frame.image)
        followed = self._nose_flow.window if self._nose_flow else None
        if frame.time_s - self._marked_s >= self._landmark_gap_s():
            self._mark(frame)
        if not self._nose_flow:
            return Mouth(frame.time_s)
        window = self._nose_flow.window
        crop = cut(frame.image, window, CROP_SIZE_WH, grey=True)
        pulled = abs(window.centre - followed.centre) if followed else 0.0
        return Mouth(frame.time_s, crop, window, self._face, pulled > _JUMP * abs(window.across))

    def _landmark_gap_s(self) -> float:
        if not self._nose_flow:
            return -math.inf
        move = abs(self._moved) / abs(self._nose_flow.window.across)
        if move > _LARGE_MOVE:
            return -math.inf
        is_still = move < _SMALL_MOVE and self._nose_flow.sees_nose
        return _STILL_LANDMARK_GAP_S if is_still else _LANDMARK_GAP_S

    def _mark(self, frame: Frame) -> None:
        self._face = self._tracker.follow(frame, self._moved)
        self._marked_s, self._moved = frame.time_s, 0j
        if not self._face:
            self._nose_flow = None
        elif self._nose_flow:
            self._nose_flow.pull_towards(frame.image, self._face)
        else:
            self._nose_flow = NoseFlow(frame.image, self._face)


class MouthOnly:
    """For video that is already a mouth crop, of any size and shape."""

    def find(self, frame: Frame) -> Mouth:
        height, width = frame.image.shape[:2]
        # Such crops run from about the nostrils to the chin, and vary more in width than height.
        across = min(1.85 * height, 1.4 * width)
        window = Window(complex(width, height) / 2, complex(across))
        return Mouth(frame.time_s, cut(frame.image, window, CROP_SIZE_WH, grey=True), window)
