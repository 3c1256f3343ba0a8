"""Stages one to three: the skin mask, the face's ellipse, and the mouth in its lower third."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from lipread.common.arrays import Image, Ints
from lipread.common.errors import LipreadError

# OpenCV's hue runs from 0 to 179, and red lies on both ends.
_SKIN_HSV = (((0, 58, 90), (25, 255, 255)), ((170, 58, 90), (179, 255, 255)))
_SPECK_SHARE = 1 / 60
"""Of the frame's shorter side. Thinner strands of skin colour are hair or noise."""
_LEAST_FACE_PX = 12
_FACE_HEIGHT = 1.35
"""In face widths. The skin below that is neck."""
_MOUTH_WIDTH = 2 / 3
"""Of the ellipse's width."""


class Ellipse(NamedTuple):
    """Upright, as the paper uses no orientation."""

    x: float
    y: float
    width: float
    height: float


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, point: complex) -> bool:
        return self.left <= point.real <= self.right and self.top <= point.imag <= self.bottom

    def cut(self, image: Image) -> Image:
        left, top, right, bottom = (max(0, round(side)) for side in self)
        return image[top:bottom, left:right]


def skin_mask(image: Image) -> Image:
    hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)
    mask = cv2.bitwise_or(*(cv2.inRange(hsv, *np.array(limits)) for limits in _SKIN_HSV))
    speck_px = max(1, round(_SPECK_SHARE * min(mask.shape))) | 1
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((speck_px, speck_px), np.uint8))


def largest_outline(mask: Image) -> Ints | None:
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    outline = max(outlines, key=cv2.contourArea, default=None)
    return outline if outline is not None and cv2.contourArea(outline) else None


def ellipse_of(outline: Ints) -> Ellipse:
    """The one with the same centroid and spread as the area inside `outline`."""
    moments = cv2.moments(outline)
    x, y, *spreads = (moments[name] / moments["m00"] for name in ("m10", "m01", "mu20", "mu02"))
    return Ellipse(x, y, *(4 * math.sqrt(spread) for spread in spreads))


def face_ellipse(mask: Image, *, cut_neck: bool = True) -> Ellipse | None:
    outline = largest_outline(mask)
    if outline is None or min((whole := ellipse_of(outline))[2:]) < _LEAST_FACE_PX:
        return None
    if not cut_neck:
        return whole
    rows = outline[..., 1]
    np.minimum(rows, rows.min() + round(_FACE_HEIGHT * whole.width), out=rows)
    return ellipse_of(outline) if cv2.contourArea(outline) else None


def lower_third(face: Ellipse) -> Box:
    reach = _MOUTH_WIDTH * face.width / 2
    return Box(face.x - reach, face.y + face.height / 6, face.x + reach, face.y + face.height / 2)


def mouth_box(faces: Sequence[Ellipse | None]) -> Box:
    """One box for an utterance, since a box that jitters would move every point."""
    if not (found := [face for face in faces if face]):
        raise LipreadError(
            "no skin colour found; the classical reader needs colour video, or --mouth"
        )
    return lower_third(Ellipse(*np.median(found, axis=0).tolist()))
