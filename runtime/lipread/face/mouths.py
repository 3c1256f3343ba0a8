"""The face stage as a whole: a frame goes in, a mouth crop comes out."""

from dataclasses import replace
from typing import Protocol

from lipread.face.close_up import CloseUp
from lipread.face.focus import Focus
from lipread.face.mtcnn import Mtcnn
from lipread.face.occupant import OwnerLikeness
from lipread.face.room import Room
from lipread.face.seen import Box
from lipread.face.track import CROP_SIZE_WH, Mouth
from lipread.face.tracker import PLACE_KEPT_S
from lipread.face.troubles import TroubleWatch
from lipread.face.tube import TubeFilter
from lipread.face.window import cut
from lipread.video.bands import BandFilter
from lipread.video.frames import Frame

__all__ = ["CROP_SIZE_WH", "Mouth", "MouthFinder", "MouthInFace", "MouthOnly"]


class MouthFinder(Protocol):
    """Takes one video's frames in order, and never waits for a later frame."""

    def find(self, frame: Frame) -> Mouth: ...

    def follow(self, face_id: int) -> None:
        """Follow that face from now on, whatever others do. From any thread."""

    def look_around(self) -> None:
        """Look for other faces soon, as is needless for a clip in which someone speaks."""

    def credit(self, is_word: bool) -> None:
        """Tell what the followed mouth's last movement came to."""


class MouthInFace:
    """Only a face whose centre is in `region` is followed."""

    def __init__(
        self, mtcnn: Mtcnn, owner_likeness: OwnerLikeness | None = None, region: Box | None = None
    ) -> None:
        self._room = Room(mtcnn, owner_likeness, region)
        self._bands, self._troubles, self._focus = BandFilter(), TroubleWatch(), Focus()
        self._tube, self._seen = TubeFilter(), Mouth(0.0)

    def find(self, frame: Frame) -> Mouth:
        frame = self._bands.steady(frame)
        if (seen := self._seen).window and frame.time_s - seen.time_s < PLACE_KEPT_S:
            frame = self._tube.cleared(frame, seen.window)
        mouth = self._room.step(frame)
        if mouth.window:
            self._seen = mouth
        if troubles := self._troubles.after(frame, mouth.window, self._bands.flickers):
            mouth = replace(mouth, troubles=troubles)
        if frame.lens is not None and self._room.followed:
            self._focus.keep(frame.lens, mouth, self._room.followed.life.spoke_s)
        return mouth

    def follow(self, face_id: int) -> None:
        self._room.choose(face_id)

    def look_around(self) -> None:
        self._room.look_around()

    def credit(self, is_word: bool) -> None:
        if self._room.followed:
            self._room.followed.credit(is_word)


class MouthOnly:
    """For video that is already a mouth crop, of any size and shape."""

    def __init__(self, owner_likeness: OwnerLikeness | None = None) -> None:
        self._close_up, self._troubles = CloseUp(owner_likeness), TroubleWatch()

    def find(self, frame: Frame) -> Mouth:
        window, jumped = self._close_up.window(frame.time_s, frame.image)
        crop = cut(frame.image, window, CROP_SIZE_WH, grey=True)
        troubles = self._troubles.after(frame, window, flickers=False)
        return Mouth(frame.time_s, crop, window, None, jumped, troubles=troubles)

    def follow(self, face_id: int) -> None:
        """There are no faces."""

    def look_around(self) -> None:
        """There is nothing around."""

    def credit(self, is_word: bool) -> None:
        """There is no other mouth."""
