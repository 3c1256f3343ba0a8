"""Follow one person's face: once it is found, O-Net alone keeps up."""

from typing import NamedTuple

from lipread.common.arrays import Floats
from lipread.face.mtcnn import Face, Mtcnn
from lipread.face.person import (
    ALIKE,
    SURELY_ALIKE,
    UNCHANGED,
    UNLIKE,
    Person,
    likeness,
    portrait_of,
)
from lipread.face.search import ACCEPT_SCORE, FaceSearch, SearchTimer, is_readable
from lipread.face.window import Window
from lipread.video.frames import Frame

_KEEP_SCORE = 0.7
PLACE_KEPT_S = 5.0
"""For this long after a face is lost, it is searched for near its place."""
_PEEK_GAP_S, _LATE_PEEK_GAP_S = 0.25, 2.0
"""After that, the place where it used to stay is only looked at."""


class _Sighting(NamedTuple):
    time_s: float
    face: Face
    portrait: Floats


class FaceTracker:
    """Starts from the `face` that a search has found in `frame`."""

    def __init__(self, mtcnn: Mtcnn, frame: Frame, face: Face) -> None:
        self._mtcnn = mtcnn
        self._search, self._timer = FaceSearch(mtcnn), SearchTimer()
        self._stranger: _Sighting | None = None
        self._peeked_s = frame.time_s
        self.resume(frame, face)

    def resume(self, frame: Frame, face: Face) -> None:
        """The person has been found there."""
        portrait = portrait_of(frame.image, face)
        self._last: _Sighting | None = _Sighting(frame.time_s, face, portrait)
        self._person, self._lost = Person(face, portrait, frame.time_s), False

    def lose(self) -> None:
        """The face last seen was someone else's."""
        self._last, self._lost = None, True

    def recognition(self, frame: Frame, face: Face) -> float:
        """How like the person that face is."""
        return likeness(portrait_of(frame.image, face), self._person.portrait)

    def follow(self, frame: Frame, moved: complex = 0j, *, unbroken: bool = False) -> Face | None:
        """Find the face in `frame`. It is known to have `moved` that far since last seen.

        `unbroken` says that nothing has come in front of it meanwhile.
        """
        if self._last and frame.time_s - self._last.time_s > PLACE_KEPT_S:
            self.lose()
        sighting = self._next_sighting(frame, moved, unbroken)
        self._lost = not sighting
        if not sighting:
            return None
        self._last = self._prefer_person(frame, sighting)
        self._timer.restart()
        return self._last.face

    def _next_sighting(self, frame: Frame, moved: complex, unbroken: bool) -> _Sighting | None:
        if not self._last:
            gap_s = _PEEK_GAP_S if self._person.is_expected(frame.time_s) else _LATE_PEEK_GAP_S
            if frame.time_s - self._peeked_s < gap_s:
                return None
            self._peeked_s = frame.time_s
            return self._person_in_place(frame)
        place = self._last.face.window
        if not self._lost:
            sighting = self._look(frame, Window(place.centre + moved, place.across), _KEEP_SCORE)
            if sighting and not unbroken and self._familiarity(sighting) < UNLIKE:
                # O-Net slides onto any face that comes in front.
                self._stranger = self._look(frame, sighting.face.window, _KEEP_SCORE)
                return None
            if sighting:
                return sighting
        return self._after_a_cut(frame) or self._find_again(frame, place)

    def _after_a_cut(self, frame: Frame) -> _Sighting | None:
        """A cut or a lamp changes a face in one frame. Someone who leans in keeps changing it."""
        stranger, self._stranger = self._stranger, None
        if stranger and (sighting := self._look(frame, stranger.face.window, ACCEPT_SCORE)):
            return sighting if likeness(sighting.portrait, stranger.portrait) >= UNCHANGED else None
        return None

    def _find_again(self, frame: Frame, place: Window) -> _Sighting | None:
        sighting = self._look(frame, place, ACCEPT_SCORE)
        if self._familiarity(sighting) < ALIKE and self._timer.is_due(frame):
            sighting = self._person_in_place(frame) or _sight(
                frame, self._search.near(frame.image, place)
            )
        return sighting if self._familiarity(sighting) >= ALIKE else None

    def _prefer_person(self, frame: Frame, sighting: _Sighting) -> _Sighting:
        """A visitor who hid the person's face may carry the track off. Go back when it shows."""
        if self._last and not self._person.is_expected(frame.time_s):
            self._person = Person(sighting.face, sighting.portrait, frame.time_s)
        person = self._person
        if abs(sighting.face.window.centre - person.place.centre) > abs(person.place.across) / 2:
            both = filter(None, (sighting, self._person_in_place(frame)))
            sighting = max(both, key=lambda seen: likeness(seen.portrait, person.portrait))
        if not self._last or likeness(sighting.portrait, person.portrait) >= SURELY_ALIKE:
            person.seen(sighting.face, sighting.portrait, frame.time_s)
        return sighting

    def _person_in_place(self, frame: Frame) -> _Sighting | None:
        if sighting := self._look(frame, self._person.place, ACCEPT_SCORE):
            return sighting if likeness(sighting.portrait, self._person.portrait) >= ALIKE else None
        return None

    def _familiarity(self, sighting: _Sighting | None) -> float:
        """How like it is to the face last followed, or to the person."""
        if not sighting:
            return 0.0
        known = [other.portrait for other in (self._last, self._person) if other]
        return max(likeness(sighting.portrait, portrait) for portrait in known)

    def _look(self, frame: Frame, window: Window, least_score: float) -> _Sighting | None:
        face = self._mtcnn.examine(frame.image, window)
        return _sight(frame, face if is_readable(face, least_score) else None)


def _sight(frame: Frame, face: Face | None) -> _Sighting | None:
    return _Sighting(frame.time_s, face, portrait_of(frame.image, face)) if face else None
