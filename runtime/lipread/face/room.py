"""Keep track of every face in view, and choose the one to follow."""

import itertools
import math

from lipread.face.lookout import Lookout
from lipread.face.mtcnn import Face, Mtcnn
from lipread.face.occupant import Occupant, OwnerLikeness
from lipread.face.person import ALIKE, SURELY_ALIKE
from lipread.face.search import FaceSearch, SearchTimer
from lipread.face.seen import Box, SeenFace
from lipread.face.track import Mouth
from lipread.video.frames import Frame

MOST_FACES = 8
_MOST_ABSENT = 4
_BREAK_S = 0.5
_IN_PLACE, _CHANGED_LOOK = 0.35, 0.15
_LEAD_TO_TAKE_OVER, _FOR_A_KEPT_PLACE = 0.5, 2.5
"""In the points of `Occupant.score`."""
_DOUBTFUL_GAP_S, _USUAL_GAP_S, _SURE_GAP_S = 0.6, 2.0, 5.0
"""Between looks for other faces, by how sure it is that the followed one is the user's."""


class Room:
    """Takes one video's frames in order."""

    def __init__(self, mtcnn: Mtcnn, owner_likeness: OwnerLikeness | None, region: Box | None):
        self._mtcnn, self._owner_likeness, self._region = mtcnn, owner_likeness, region
        self._search, self._timer = FaceSearch(mtcnn), SearchTimer()
        self._lookout = Lookout(self._search)
        self._occupants: list[Occupant] = []
        """In the order that they came."""
        self.followed: Occupant | None = None
        self._chosen: Occupant | None = None
        self._shape: tuple[int, ...] = ()
        self._time_s, self._is_curious = 0.0, False

    def choose(self, number: int) -> None:
        """From any thread. A number that no face in view has is ignored."""
        self._chosen = next((o for o in self._present() if o.number == number), self._chosen)

    def look_around(self) -> None:
        """Look for other faces soon, however sure it is of this one. From any thread."""
        self._is_curious = True

    def step(self, frame: Frame) -> Mouth:
        if self._shape != (shape := frame.image.shape):
            self._shape, self._occupants, self.followed, self._chosen = shape, [], None, None
        is_after_break, self._time_s = frame.time_s - self._time_s > _BREAK_S, frame.time_s
        # Life is watched to rank faces, and to keep a lens from searching in a word.
        watch_life = len(self._present()) > 1 or frame.lens is not None
        for occupant in self._occupants:
            if is_after_break:
                occupant.interrupt()
            is_idle = occupant is not self.followed and not (
                occupant.is_alive and self._is_allowed(occupant)
            )
            occupant.step(frame, idle=is_idle, watch_life=watch_life or not occupant.has_spoken)
        self._tell_apart(frame)
        self._look_around(frame)
        present = self._present()
        for occupant in present:
            occupant.met.update(other for other in present if other is not occupant)
            if self._owner_likeness:
                occupant.compare(self._owner_likeness)
        before, self.followed = self.followed, self._best(present, frame.time_s) or self.followed
        faces = tuple(self._seen(each, each.face) for each in present if each.face)
        if not (followed := self.followed) or not self._is_allowed(followed):
            return Mouth(frame.time_s, faces=faces)
        own, earlier = followed.track.mouth, None
        if followed is not before and (before or len(followed.history) > 1):
            earlier = tuple(mouth for mouth in followed.history if mouth.time_s < frame.time_s)
        return Mouth(frame.time_s, own.crop, own.window, own.face, own.jumped, faces, (), earlier)

    def _present(self) -> list[Occupant]:
        return [occupant for occupant in self._occupants if occupant.face]

    def _best(self, present: list[Occupant], time_s: float) -> Occupant | None:
        if self._chosen in present:
            return self._chosen
        if present == [holder := self.followed] and holder and not holder.met:
            return holder
        allowed = [o for o in present if self._is_allowed(o) and (o.is_compared or not holder)]
        best = max(allowed, key=lambda occupant: occupant.score(time_s), default=None)
        if not (best and holder) or best is holder or not self._is_allowed(holder):
            return best
        if holder.face:
            came_first = self._occupants.index(best) < self._occupants.index(holder)
            lead = 0.0 if came_first and best.likeness is None else _LEAD_TO_TAKE_OVER
        elif time_s > holder.place_kept_until_s or _may_be_one(best, holder):
            return best
        else:  # Whoever leans in front of the user must not be read.
            lead = math.inf if holder is self._chosen else _FOR_A_KEPT_PLACE
        return best if best.score(time_s) >= holder.score(time_s) + lead else None

    def _is_allowed(self, occupant: Occupant) -> bool:
        """Those who were seen beside the user are not followed even while the user is away."""
        if occupant is self._chosen:
            return True
        return self._is_eligible(occupant) and not any(
            other.rules_out(occupant, self._time_s) for other in occupant.met
        )

    def _is_eligible(self, occupant: Occupant) -> bool:
        """As far as a tap and the region go."""
        face, region = occupant.face, self._region
        is_inside = not (face and region) or region.holds(face.window.centre, self._shape)
        return is_inside and self._chosen not in occupant.met

    def _seen(self, occupant: Occupant, face: Face) -> SeenFace:
        followed = occupant is self.followed and self._is_allowed(occupant)
        alive, stranger = (
            occupant.is_alive,
            occupant.is_surely_stranger and occupant is not self._chosen,
        )
        rival = alive and self._is_eligible(occupant)
        return SeenFace(occupant.number, face, followed, alive, stranger, rival)

    def _tell_apart(self, frame: Frame) -> None:
        """Two tracks on one face: one person found twice, or one who hides another."""
        for pair in itertools.combinations(self._present(), 2):
            one, other = (occupant.face for occupant in pair)
            if not (one and other and one.overlaps(other)):
                continue
            likeness = {o: o.tracker.recognition(frame, o.face) for o in pair if o.face}
            if min(likeness.values()) < ALIKE or pair[0] in pair[1].met:
                min(likeness, key=likeness.__getitem__).lose()
                continue
            self._remove(min(pair[::-1], key=lambda o: (o is self._chosen, o.merit)))

    def _look_around(self, frame: Frame) -> None:
        known = [occupant.face for occupant in self._occupants if occupant.face]
        if not known:
            self._lookout.forget()
            self._lookout.looked_s = frame.time_s
            user = self.followed  # Just after a loss, its own tracker does the searching.
            waits = user and frame.time_s < min(
                user.seen_s + _DOUBTFUL_GAP_S, user.place_kept_until_s
            )
            is_due = not waits and self._timer.is_due(frame)
            if is_due and (face := self._search.anywhere(frame.image)):
                self._admit(frame, face)
            return
        self._timer.restart()
        gap_s = self._looking_gap_s()
        if frame.time_s - self._lookout.looked_s >= gap_s:
            turned = gap_s <= _DOUBTFUL_GAP_S and self._lookout.has_searched
            for face in self._lookout.new_faces(frame, known, turned=turned):
                self._admit(frame, face)
            self._is_curious = False

    def _looking_gap_s(self) -> float:
        user = self.followed
        if not (user and user.face) or self._is_curious:
            return _DOUBTFUL_GAP_S
        is_likely = user.has_moved and user.merit == 0 and not user.is_stranger
        if user.is_known or user is self._chosen or (is_likely and user.has_spoken):
            return _SURE_GAP_S
        return _USUAL_GAP_S if is_likely else _DOUBTFUL_GAP_S

    def _admit(self, frame: Frame, face: Face) -> None:
        absent = [occupant for occupant in self._occupants if not occupant.face]
        likeness = {occupant: occupant.tracker.recognition(frame, face) for occupant in absent}
        if likeness and max(likeness.values()) >= SURELY_ALIKE:
            max(likeness, key=likeness.__getitem__).resume(frame, face)
            return
        absent.sort(key=lambda o: (o is self._chosen, o is self.followed, o.is_known, o.seen_s))
        for occupant in absent[:-_MOST_ABSENT]:
            self._remove(occupant)
        if len(present := self._present()) >= MOST_FACES:
            if not (still := [o for o in present if not o.is_alive and o is not self.followed]):
                return
            self._remove(still[0])
        taken = {occupant.number for occupant in self._occupants}
        number = next(number for number in itertools.count(1) if number not in taken)
        self._occupants.append(Occupant(number, self._mtcnn, frame, face))

    def _remove(self, occupant: Occupant) -> None:
        occupant.interrupt()
        self._occupants.remove(occupant)
        for other in self._occupants:
            other.met.discard(occupant)


def _may_be_one(found: Occupant, lost: Occupant) -> bool:
    """The user, who has moved too fast to be kept up with, or has put something on."""
    if lost in found.met or not found.face:
        return False
    if found.looks_like_owner:
        return True
    now, before = found.face.window, lost.place
    # Someone who leans in is nearer to the camera, and so larger.
    is_in_place = abs(now.centre - before.centre) + abs(
        now.across - before.across
    ) < _IN_PLACE * abs(before.across)
    return is_in_place and (found.likeness or 0.0) >= (lost.likeness or 0.0) - _CHANGED_LOOK
