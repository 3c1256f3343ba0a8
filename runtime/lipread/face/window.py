"""Cut level patches out of a frame, at a cost that does not grow with the frame."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from lipread.common.arrays import Image

_MAX_SUPERSAMPLING = 3


class Window(NamedTuple):
    """A place in a frame. Points are complex numbers, x + yj, so a turn is a multiplication."""

    centre: complex
    across: complex
    """From the middle of the left edge to the middle of the right edge: width and tilt."""

    def to_frame(self, point: complex) -> complex:
        """`point` is measured from the window's centre, in window widths."""
        return self.centre + point * self.across

    def part(self, centre: complex, width: float) -> "Window":
        return Window(self.to_frame(centre), self.across * width)


def cut(image: Image, window: Window, size_wh: tuple[int, int], *, grey: bool = False) -> Image:
    width, height = size_wh
    # Sampling sparsely would alias, and averaging every pixel of a 4K face would be slow.
    factor = min(_MAX_SUPERSAMPLING, max(1, math.ceil(abs(window.across) / width / 1.5)))
    step = window.across / (width * factor)
    corner = window.centre - step * complex(width * factor - 1, height * factor - 1) / 2
    to_frame = np.array(
        [[step.real, -step.imag, corner.real - 0.5], [step.imag, step.real, corner.imag - 0.5]]
    )
    patch: Image = cv2.warpAffine(
        image,
        to_frame,
        (width * factor, height * factor),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    if grey:
        patch = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY)
    return patch if factor == 1 else cv2.resize(patch, size_wh, interpolation=cv2.INTER_AREA)
