"""One face's mouth, frame after frame."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lipread.common.arrays import Image
from lipread.face.mtcnn import Face
from lipread.face.nose_flow import NoseFlow
from lipread.face.seen import SeenFace
from lipread.face.tracker import FaceTracker
from lipread.face.troubles import Trouble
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
    faces: tuple[SeenFace, ...] = ()
    """Every face in view, the followed one included."""
    troubles: tuple[Trouble, ...] = ()
    """What has lately been wrong with the video."""
    earlier: "tuple[Mouth, ...] | None" = None
    """Set when another face is followed from now on: its last mouths, so that no word is lost."""


def with_hindsight(mouths: Iterable[Mouth], reach_s: float) -> Iterator[Mouth]:
    """For a recording: when another face is followed, the last `reach_s` become its own too."""
    held: deque[Mouth] = deque()
    for mouth in mouths:
        if mouth.earlier is not None:
            own = {each.time_s: each for each in mouth.earlier}
            held = deque(own.get(each.time_s) or Mouth(each.time_s) for each in held)
        held.append(mouth)
        while held[0].time_s < mouth.time_s - reach_s:
            yield held.popleft()
    yield from held


class MouthTrack:
    """Takes the frames in order, from the one in which `tracker` has just found `face`."""

    def __init__(self, tracker: FaceTracker, frame: Frame, face: Face) -> None:
        self._tracker = tracker
        self.moved = 0j
        """How far the head moved in the last frame."""
        self._nose_flow: NoseFlow | None = None
        self.resume(frame, face)

    def resume(self, frame: Frame, face: Face) -> None:
        self._nose_flow = None
        self._mark(frame, face)
        self.mouth = self._cut(frame, None)

    def lose(self) -> None:
        self._nose_flow, self.mouth = None, Mouth(self.mouth.time_s)

    def step(self, frame: Frame) -> None:
        flow = self._nose_flow
        self.moved = flow.follow_flow(frame.image) if flow else 0j
        self._moved += self.moved
        followed = flow.window if flow else None
        if frame.time_s - self._marked_s >= self._landmark_gap_s():
            unbroken = flow is not None and flow.is_unbroken
            self._mark(frame, self._tracker.follow(frame, self._moved, unbroken=unbroken))
        self.mouth = self._cut(frame, followed)

    def _cut(self, frame: Frame, followed: Window | None) -> Mouth:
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

    def _mark(self, frame: Frame, face: Face | None) -> None:
        self._face, self._marked_s, self._moved = face, frame.time_s, 0j
        if not face:
            self._nose_flow = None
        elif self._nose_flow:
            self._nose_flow.pull_towards(frame.image, face)
        else:
            self._nose_flow = NoseFlow(frame.image, face)
