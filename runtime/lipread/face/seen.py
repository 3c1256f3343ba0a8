"""What the face stage tells of the faces in view, and where it may be told to look."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import NamedTuple

from lipread.common.errors import WrongCallError
from lipread.face.mtcnn import Face

STRANGER = (
    "The face that is followed does not look like the one that taught the words. "
    "Check who is in front of the camera, and that nothing new covers the mouth."
)


class Box(NamedTuple):
    """In shares of the picture's width and height."""

    left: float
    top: float
    width: float
    height: float

    @classmethod
    def from_percent(cls, numbers: Sequence[float]) -> "Box":
        """As a user gives a region."""
        if (
            isinstance(numbers, Sequence)
            and len(numbers) == len(cls._fields)
            and all(isinstance(number, Real) for number in numbers)
        ):
            left, top, width, height = numbers
            if 0 <= left < left + width <= 100 and 0 <= top < top + height <= 100:
                return cls(*(number / 100 for number in numbers))
        raise WrongCallError(
            "a region is left, top, width and height in percent of the picture, and lies inside "
            "it; the right half is 50,0,50,100"
        )

    def holds(self, point: complex, shape: tuple[int, ...]) -> bool:
        x, y = point.real / shape[1] - self.left, point.imag / shape[0] - self.top
        return 0 <= x <= self.width and 0 <= y <= self.height

    def __str__(self) -> str:
        """As a user gives a region."""
        left, top = math.floor(100 * self.left), math.floor(100 * self.top)
        return f"{left},{top},{math.floor(100 * self.width)},{math.floor(100 * self.height)}"


class SeenFace(NamedTuple):
    id: int
    """A small number, which the face keeps while it is in view."""
    face: Face
    followed: bool
    alive: bool
    """False once it has been watched for some seconds and has never moved, as a photo."""
    stranger: bool
    """It does not look like the profile's owner, and has said none of their words."""
    rival: bool
    """It is alive, and neither a tap nor a region has ruled it out."""

    def box(self, shape: tuple[int, ...]) -> Box:
        """The part of it that lies in a picture of that shape."""
        centre, reach = self.face.window.centre, abs(self.face.window.across) / 2
        (left, right), (top, bottom) = (
            (max(0.0, (middle - reach) / side), min(1.0, (middle + reach) / side))
            for middle, side in ((centre.real, shape[1]), (centre.imag, shape[0]))
        )
        return Box(left, top, right - left, bottom - top)


def is_undecided(faces: Sequence[SeenFace]) -> bool:
    """Whether a lesson must ask whose it is."""
    return sum(face.rival for face in faces) > 1
