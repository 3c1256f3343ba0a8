"""Follow one person's face: search once, then let O-Net alone keep up."""

import itertools
import math

import cv2

from lipread.arrays import Image
from lipread.face.mtcnn import MIN_FACE_PX, Face, Mtcnn
from lipread.face.window import Window
from lipread.video.frames import Frame

_KEEP_SCORE = 0.7
_ACCEPT_SCORE = 0.95
_SURE_SCORE = 0.99
_CANDIDATES_PER_TILT = 4
_TILTS = tuple(math.radians(degrees) for degrees in (90, -90, 180, 45, -45))
_FIRST_SEARCH_GAP_S, _LONGEST_SEARCH_GAP_S = 0.06, 0.7
_PLACE_KEPT_S = 5.0
"""For this long after a face is lost, only a face in the same place can take over."""


class FaceTracker:
    def __init__(self, mtcnn: Mtcnn) -> None:
        self._mtcnn = mtcnn
        self._last: Face | None = None
        self._last_seen_s = -math.inf
        self._next_search_s = -math.inf
        self._search_gap_s = _FIRST_SEARCH_GAP_S
        self._turned_tilts = itertools.cycle(_TILTS)
        self._searched_all_tilts = False

    def follow(self, frame: Frame, moved: complex = 0j) -> Face | None:
        """Find the face in `frame`. `moved` is how far it is known to have moved since last seen."""
        if frame.time_s - self._last_seen_s > _PLACE_KEPT_S:
            self._last = None
        face = None
        if self._last:
            window = Window(self._last.window.centre + moved, self._last.window.across)
            face = self._mtcnn.examine(frame.image, window)
            # A face that was lost must be as convincing as a new one.
            lost = self._next_search_s > self._last_seen_s
            if face.score < (_ACCEPT_SCORE if lost else _KEEP_SCORE) or not _is_face_shaped(face):
                face = None
        if not face and frame.time_s >= self._next_search_s and not _is_blank(frame.image):
            face = self._search(frame.image)
            # An empty room is searched ever more rarely, since searching is the costly part.
            self._next_search_s = frame.time_s + self._search_gap_s
            self._search_gap_s = min(2 * self._search_gap_s, _LONGEST_SEARCH_GAP_S)
        if face:
            self._last, self._last_seen_s = face, frame.time_s
            self._next_search_s, self._search_gap_s = -math.inf, _FIRST_SEARCH_GAP_S
        return face

    def _search(self, image: Image) -> Face | None:
        best: Face | None = None
        for tilt, min_face_px in self._search_plan(image):
            found = self._mtcnn.detect(image, tilt=tilt, min_face_px=min_face_px)
            for rough in itertools.islice(filter(self._may_be_ours, found), _CANDIDATES_PER_TILT):
                face = self._settle(image, rough)
                if face.score >= _ACCEPT_SCORE and _is_face_shaped(face):
                    best = face if not best or face.score > best.score else best
                    break
            # MTCNN half believes in an upside-down face, so doubt is worth the other tilts.
            if best and best.score >= _SURE_SCORE:
                break
        return best

    def _search_plan(self, image: Image) -> list[tuple[float, float]]:
        """Pairs of tilt and smallest face. Only the first search can afford every tilt in full."""
        if self._last:
            across = self._last.window.across
            return [(math.atan2(across.imag, across.real), max(MIN_FACE_PX, abs(across) / 2))]
        large_px = max(MIN_FACE_PX, min(image.shape[:2]) / 7)
        if self._searched_all_tilts:
            return [(0.0, MIN_FACE_PX), (next(self._turned_tilts), 1.5 * large_px)]
        self._searched_all_tilts = True
        return [(0.0, MIN_FACE_PX)] + [(tilt, large_px) for tilt in _TILTS]

    def _settle(self, image: Image, face: Face) -> Face:
        """Each look is better centred and more level than the one before."""
        for _ in range(2):
            face = self._mtcnn.examine(image, face.window)
        return face

    def _may_be_ours(self, face: Face) -> bool:
        if not self._last:
            return True
        last = self._last.window
        return (
            abs(face.window.centre - last.centre) < abs(last.across)
            and 0.6 < abs(face.window.across) / abs(last.across) < 1.6
        )


def _is_face_shaped(face: Face) -> bool:
    """Rules out profiles, whose lips cannot be read, and most things that are not faces."""
    eyes = (face.landmarks[0] + face.landmarks[1]) / 2
    if abs(face.eye_line) < 0.18 * abs(face.window.across):
        return False
    mouth = (face.mouth_centre - eyes) / face.eye_line
    return abs(mouth.real) < 0.6 and 0.6 < mouth.imag < 1.9


def _is_blank(image: Image) -> bool:
    """Cameras open on black or grey frames, which must not use up the early searches."""
    sample = cv2.resize(image, (32, 24), interpolation=cv2.INTER_NEAREST)
    return bool(cv2.meanStdDev(sample)[1].max() < 2)
