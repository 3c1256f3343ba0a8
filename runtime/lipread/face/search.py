"""Search a frame for a face to follow: the costly part, so it is done as seldom as can be."""

import cmath
import itertools
import math
from collections.abc import Sequence

import cv2

from lipread.common.arrays import Image
from lipread.face.mtcnn import MIN_FACE_PX, Face, Mtcnn
from lipread.face.window import Window, cut
from lipread.video.frames import Frame

ACCEPT_SCORE = 0.95
_TURNED_SCORE = 0.98
"""Trying every tilt gives a print or a pattern many more chances to pass for a face."""
_SURE_SCORE = 0.99
_WIDER_LOOK, _SURE_DOUBT = 1.15, 0.017
_UPRIGHT_ADVANTAGE = 0.4
"""Most faces are upright, so a turned one must leave far less doubt to be preferred."""
_CANDIDATES_PER_TILT = 4
_MOST_LOOKS, _SETTLED_TURN = 6, math.radians(3)
TILTS = tuple(math.radians(degrees) for degrees in (90, -90, 180, 45, -45, 135, -135))
_LYING_TILTS = TILTS[:2]
_UPRIGHT = math.radians(40)
_CLOSE_SHARE = 0.3
"""A face box of this share of the frame's shorter side is no bystander's."""
_LEAST_BOX_PX = 0.75 * MIN_FACE_PX

_FIRST_GAP_S, _MOVING_GAP_S, _STILL_GAP_S = 0.06, 0.7, 4.0
_GLANCE_GAP_S = 0.25
CHANGE_IN_GREY_LEVELS = 24


def thumbnail(image: Image) -> Image:
    height, width = image.shape[:2]
    whole = Window(complex(width, height) / 2, complex(width))
    return cut(image, whole, (32, math.ceil(32 * height / width)), grey=True)


class SearchTimer:
    """Searches grow rarer while they fail, and rarer still while nothing in the room moves."""

    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self._searched_s = self._glanced_s = -math.inf
        self._gap_s = _FIRST_GAP_S / 2
        self._searched_view: Image | None = None

    def is_due(self, frame: Frame) -> bool:
        waited_s = frame.time_s - self._searched_s
        if waited_s < self._gap_s and (
            waited_s < _MOVING_GAP_S or frame.time_s - self._glanced_s < _GLANCE_GAP_S
        ):
            return False
        self._glanced_s = frame.time_s
        view = thumbnail(frame.image)
        # Cameras open on black or grey frames, which must not use up the early searches.
        if cv2.meanStdDev(view)[1].item() < 1:
            return False
        changed = (
            self._searched_view is None
            or self._searched_view.shape != view.shape
            or cv2.norm(view, self._searched_view, cv2.NORM_INF) > CHANGE_IN_GREY_LEVELS
        )
        if waited_s < self._gap_s and not changed:
            return False
        self._searched_s, self._searched_view = frame.time_s, view
        self._gap_s = min(2 * self._gap_s, _MOVING_GAP_S if changed else _STILL_GAP_S)
        return True


class FaceSearch:
    def __init__(self, mtcnn: Mtcnn) -> None:
        self._mtcnn = mtcnn
        self._turned_tilts = itertools.cycle(TILTS)
        self._searched_all_tilts = False

    def near(self, image: Image, place: Window) -> Face | None:
        """A face of about that size and tilt, in about that place."""
        min_face_px = max(MIN_FACE_PX, abs(place.across) / 2)
        return self._largest(image, cmath.phase(place.across), min_face_px, place)

    def anywhere(self, image: Image) -> Face | None:
        """The largest face. Only the first search can afford every tilt."""
        turned_px = _least_turned_px(image)
        if self._searched_all_tilts:
            turned = [(next(self._turned_tilts), 1.5 * turned_px)]
        else:
            turned = [(tilt, turned_px) for tilt in TILTS]
        self._searched_all_tilts = True

        best = self._largest(image, 0.0, MIN_FACE_PX)
        least_doubt = self._doubt(image, best) if best else math.inf
        if best and least_doubt <= _SURE_DOUBT:
            return self._or_larger_lying(image, best)
        least_doubt *= _UPRIGHT_ADVANTAGE
        # MTCNN half believes in an upside-down face, so doubt is worth the other tilts.
        for tilt, min_face_px in turned:
            face = self._largest(image, tilt, min_face_px)
            if not face or face.score <= _TURNED_SCORE:
                continue
            if (doubt := self._doubt(image, face)) < least_doubt:
                best, least_doubt = face, doubt
                if doubt <= _SURE_DOUBT:
                    break
        return best

    def besides(self, image: Image, known: Sequence[Face], tilts: Sequence[float]) -> list[Face]:
        """The faces at those tilts that are none of the `known`, largest first for each."""
        faces = list(known)
        for tilt in tilts:
            min_face_px = _least_turned_px(image) if tilt else MIN_FACE_PX
            for found in self._mtcnn.detect(image, tilt=tilt, min_face_px=min_face_px, past=faces):
                if any(map(found.overlaps, faces)):
                    continue
                face = self._settle(image, found)
                if is_readable(face, ACCEPT_SCORE) and not any(map(face.overlaps, faces)):
                    is_upright = abs(cmath.phase(face.window.across)) < _UPRIGHT
                    if is_upright or self._doubt(image, face) <= _SURE_DOUBT:
                        faces.append(face)
        return faces[len(known) :]

    def _doubt(self, image: Image, face: Face) -> float:
        """Upside down, a fringe can pass for a beard, but not in a second and wider look."""
        wider = self._mtcnn.examine(image, face.window.part(0j, _WIDER_LOOK))
        return math.sqrt((1 - face.score) * (1 - wider.score))

    def _or_larger_lying(self, image: Image, upright: Face) -> Face:
        """Someone who stands in the background must not be preferred to someone in bed."""
        larger_px = 1.2 * abs(upright.window.across)
        if abs(upright.window.across) < _CLOSE_SHARE * min(image.shape[:2]):
            for tilt in _LYING_TILTS:
                face = self._largest(image, tilt, max(larger_px, min(image.shape[:2]) / 4))
                if face and face.score >= _SURE_SCORE and abs(face.window.across) > larger_px:
                    return face
        return upright

    def _largest(
        self, image: Image, tilt: float, min_face_px: float, near: Window | None = None
    ) -> Face | None:
        found = self._mtcnn.detect(image, tilt=tilt, min_face_px=min_face_px)
        candidates = (face for face in found if not near or _is_near(face.window, near))
        settled = (self._settle(image, face) for face in candidates)
        tried = itertools.islice(settled, _CANDIDATES_PER_TILT)
        return next((face for face in tried if is_readable(face, ACCEPT_SCORE)), None)

    def _settle(self, image: Image, face: Face) -> Face:
        """Each look is better centred and more level than the one before."""
        for looks in range(1, _MOST_LOOKS + 1):
            before, face = face.window.across, self._mtcnn.examine(image, face.window)
            if looks > 1 and abs(cmath.phase(face.window.across / before)) < _SETTLED_TURN:
                break
        return face


def is_readable(face: Face, least_score: float) -> bool:
    """Rules out profiles and specks, whose lips cannot be read, and most non-faces."""
    box_px = abs(face.window.across)
    if face.score < least_score or box_px < _LEAST_BOX_PX or abs(face.eye_line) < 0.18 * box_px:
        return False
    mouth = (face.mouth_centre - face.eye_centre) / face.eye_line
    return abs(mouth.real) < 0.6 and 0.6 < mouth.imag < 1.9


def _least_turned_px(image: Image) -> float:
    return max(MIN_FACE_PX, min(image.shape[:2]) / 7)


def _is_near(window: Window, place: Window) -> bool:
    return (
        abs(window.centre - place.centre) < abs(place.across)
        and 0.6 < abs(window.across) / abs(place.across) < 1.6
    )
