"""Paint soft shapes, in a face's own units."""

import cv2
import numpy as np

from lipread.common.arrays import Floats, Image

_SUBPIXEL_BITS = 4
_CIRCLE = np.linspace(0, 2 * np.pi, 40, endpoint=False)


def oval(centre: complex, half_width: float, half_height: float) -> Floats:
    return centre + half_width * np.cos(_CIRCLE) + 1j * half_height * np.sin(_CIRCLE)


class Canvas:
    """A BGRA image whose top left corner lies at `corner`, with `scale` pixels to the unit."""

    def __init__(self, image: Image, corner: complex, scale: float) -> None:
        self.image, self.corner, self.scale = image, corner, scale

    def fill(self, outline: Floats, colour: Floats) -> None:
        self._fill(self.image, outline, (*np.clip(colour, 0, 255).tolist(), 255))

    def shade(self, outline: Floats, gain: float, softness: float) -> None:
        """Multiply the light inside `outline`, which fades over `softness` units."""
        mask = np.zeros(self.image.shape[:2], np.uint8)
        self._fill(mask, outline, (255,))
        side = 2 * round(2 * softness * self.scale) + 1
        gains = 1 + (gain - 1) / 255 * cv2.stackBlur(mask, (side, side)).astype(np.float32)
        self.image[:] = cv2.multiply(
            self.image, cv2.merge([gains, gains, gains, np.ones_like(gains)]), dtype=cv2.CV_8U
        )

    def _fill(self, image: Image, outline: Floats, colour: tuple[float, ...]) -> None:
        pixels = ((outline - self.corner) * self.scale - (0.5 + 0.5j)) * 2**_SUBPIXEL_BITS
        points = np.rint(pixels.view(np.float64).reshape(-1, 2)).astype(np.int32)
        cv2.fillPoly(image, [points], colour, cv2.LINE_AA, _SUBPIXEL_BITS)
