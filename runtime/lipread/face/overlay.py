"""Draw what the face stage sees onto a frame."""

import cv2
import numpy as np

from lipread.common.arrays import Image
from lipread.face.mouths import CROP_SIZE_WH, Mouth
from lipread.face.window import Window

_LONGEST_SIDE_PX = 640
_FACE_COLOUR, _MOUTH_COLOUR, _SPEAKING_COLOUR = (255, 200, 80), (255, 255, 255), (80, 220, 80)
_OTHER_COLOUR = (170, 170, 170)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def draw_overlay(image: Image, mouth: Mouth, *, speaking: bool, caption: str = "") -> Image:
    """A copy of `image`, at viewing size, with each face's box, landmarks, crop and caption."""
    scale = _LONGEST_SIDE_PX / max(image.shape[:2])
    # Video encoders want even sizes.
    height, width = (max(2, round(side * scale / 2) * 2) for side in image.shape[:2])
    picture: Image = cv2.resize(image, (width, height))
    for seen in mouth.faces:
        colour = _FACE_COLOUR if seen.followed else _OTHER_COLOUR
        if not seen.followed:
            _outline(picture, seen.face.window, 1.0, scale, colour)
        if len(mouth.faces) > 1 or not seen.followed:
            box = seen.box(image.shape)
            corner = round(box.left * width) + 6, round(box.top * height) + 26
            cv2.putText(picture, str(seen.id), corner, _FONT, 0.8, colour, 2, cv2.LINE_AA)
    if mouth.face:
        _outline(picture, mouth.face.window, 1.0, scale, _FACE_COLOUR)
        for point in mouth.face.landmarks:
            cv2.circle(picture, _pixel(point * scale), 3, _FACE_COLOUR, -1, cv2.LINE_AA)
    if mouth.window and mouth.crop is not None:
        colour = _SPEAKING_COLOUR if speaking else _MOUTH_COLOUR
        _outline(picture, mouth.window, CROP_SIZE_WH[1] / CROP_SIZE_WH[0], scale, colour)
        inset = cv2.resize(mouth.crop, None, fx=1.5, fy=1.5)[:height, :width]
        picture[: inset.shape[0], -inset.shape[1] :] = inset[..., np.newaxis]
    if caption:
        picture[-44:] //= 3
        cv2.putText(
            picture, caption, (12, height - 14), _FONT, 0.8, (255, 255, 255), 2, cv2.LINE_AA
        )
    return picture


def _outline(
    picture: Image, window: Window, aspect: float, scale: float, colour: tuple[int, int, int]
) -> None:
    corners = [complex(x, y * aspect) / 2 for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    points = np.array([_pixel(window.to_frame(corner) * scale) for corner in corners], np.int32)
    cv2.polylines(picture, [points], True, colour, 2, cv2.LINE_AA)


def _pixel(point: complex) -> tuple[int, int]:
    return round(point.real), round(point.imag)
