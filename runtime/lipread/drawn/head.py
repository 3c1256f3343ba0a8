"""Draw a head. Points are x + yj in eye distances, from midway between the eyes."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from lipread.common.arrays import Floats, Image
from lipread.drawn.canvas import Canvas, oval
from lipread.drawn.speech import Shape

FACE_WIDTH = 2.15
FACE_CENTRE = 0.35j

_CORNER, _EXTENT = -1.7 - 1.8j, 3.4 + 4.7j
_JAW_CORNER, _JAW_EXTENT = -1.2 + 0.75j, 2.4 + 1.7j
_JAW_DROP = 0.17
_ACROSS_LIPS = np.linspace(-1, 1, 21)
_PALE_SKIN, _DARK_SKIN = np.array([178, 198, 236]), np.array([72, 98, 142])
_HAIR = np.array([[28, 28, 34], [36, 54, 84], [70, 120, 160], [150, 150, 155], [36, 62, 128]])
_IRISES = np.array([[30, 45, 75], [110, 85, 55], [55, 80, 60]])
_WHITE, _BLACK = np.array([222, 228, 232]), np.array([20, 18, 24])


@dataclass(frozen=True)
class Look:
    skin: Floats
    lips: Floats
    hair: Floats
    iris: Floats
    shirt: Floats
    hair_length: float
    half_width: float
    mouth_y: float
    mouth_half_width: float
    lip_thickness: float
    light_side: float

    @classmethod
    def from_random(cls, random: np.random.Generator) -> "Look":
        skin = _PALE_SKIN + random.uniform() * (_DARK_SKIN - _PALE_SKIN)
        return cls(
            skin,
            lips=skin * (0.68, 0.58, 0.84) * random.uniform(0.9, 1.05),
            hair=random.choice(_HAIR),
            iris=random.choice(_IRISES),
            shirt=random.uniform(40, 190, 3),
            hair_length=random.choice([1.1, 1.2, 1.7]),
            half_width=FACE_WIDTH / 2 * random.uniform(0.96, 1.04),
            mouth_y=random.uniform(1.02, 1.1),
            mouth_half_width=random.uniform(0.37, 0.44),
            lip_thickness=random.uniform(0.085, 0.12),
            light_side=random.uniform(-1, 1),
        )


class Head:
    """All but the jaw and lips is painted once, at `scale` pixels to the eye distance."""

    def __init__(self, look: Look, scale: float) -> None:
        self._look = look
        size = _EXTENT * scale
        blank = np.zeros((math.ceil(size.imag), math.ceil(size.real), 4), np.uint8)
        self._canvas = Canvas(blank, _CORNER, scale)
        _paint_skin_and_hair(self._canvas, look)
        _paint_features(self._canvas, look)
        self._still = self._canvas.image.copy()

        start, size = (_JAW_CORNER - _CORNER) * scale, _JAW_EXTENT * scale
        left, top = int(start.real), int(start.imag)
        self._jaw_area = np.s_[top : top + int(size.imag), left : left + int(size.real)]
        self._rows, self._columns = np.mgrid[self._jaw_area].astype(np.float32)
        x, y = self._columns / scale + _CORNER.real, self._rows / scale + _CORNER.imag
        down = np.interp(y, [look.mouth_y - 0.1, look.mouth_y + 0.2, 2.05, 2.4], [0, 1, 1, 0])
        self._drop_px = (down * np.maximum(0, 1 - (x / 1.15) ** 2) * _JAW_DROP * scale).astype("f")

    def draw(self, shape: Shape) -> Canvas:
        """The head with its mouth in `shape`. The next call paints over the same canvas."""
        rows = self._rows - self._drop_px * shape.jaw
        self._canvas.image[self._jaw_area] = cv2.remap(
            self._still, self._columns, rows, cv2.INTER_LINEAR
        )
        _paint_mouth(self._canvas, self._look, shape)
        return self._canvas


def _paint_skin_and_hair(canvas: Canvas, look: Look) -> None:
    width = look.half_width
    canvas.fill(oval((look.hair_length - 1.66) * 1j, width + 0.14, look.hair_length), look.hair)
    canvas.fill(oval(3.3j, 1.68, 1.15), look.shirt)
    canvas.fill(oval(1.75j, 0.68, 0.97), look.skin * 0.63)
    for side in (-1, 1):
        canvas.fill(oval(side * width + 0.3j, 0.14, 0.42), look.skin * 0.7)
    face = oval(0.3j, width, 1.55)
    canvas.fill(face, look.skin * 0.86)
    canvas.shade(oval(0.27j + 0.13 * look.light_side, 0.78, 1.42), 1.06, 0.26)
    canvas.fill(oval(-1.22j + 0.1 * look.light_side, 0.8, 0.33), look.hair)


def _paint_features(canvas: Canvas, look: Look) -> None:
    for side in (-1, 1):
        eye = side * 0.5 + 0j
        canvas.shade(oval(eye - 0.04j, 0.36, 0.17), 0.73, 0.117)
        canvas.fill(oval(eye - 0.016j, 0.23, 0.063), look.skin * 0.21)
        canvas.fill(oval(eye + 0.01j, 0.21, 0.091), _WHITE * 0.82)
        canvas.fill(oval(eye, 0.062, 0.085), look.iris)
        canvas.fill(oval(eye, 0.028, 0.042), _BLACK)
        brow = oval(0j, 0.28, 0.035)
        canvas.fill(brow + side * 0.53 - 0.31j + 0.7j * brow.real**2, look.hair * 0.7)
        canvas.shade(
            oval(side * 0.25 + 0.38j, 0.042, 0.24), 0.82 + 0.065 * side * look.light_side, 0.05
        )
        canvas.shade(oval(side * 0.72 + 0.57j, 0.29, 0.22), 1.14, 0.123)
        canvas.shade(oval(side * 0.34 + 0.88j, 0.051, 0.2), 0.88, 0.06)
    canvas.shade(oval(0.44j, 0.084, 0.3), 1.28, 0.035)
    canvas.shade(oval(0.81j, 0.21, 0.056), 0.65, 0.042)
    for side in (-1, 1):
        canvas.fill(oval(side * 0.14 + 0.68j, 0.07, 0.039), look.skin * 0.27)
    canvas.shade(oval((look.mouth_y + 0.23) * 1j, 0.26, 0.042), 0.71, 0.036)
    canvas.image[:] = cv2.GaussianBlur(canvas.image, (0, 0), 0.018 * canvas.scale)


def _paint_mouth(canvas: Canvas, look: Look, shape: Shape) -> None:
    half_width = look.mouth_half_width * (1 + shape.spread * (0.2 if shape.spread > 0 else 0.36))
    thickness = look.lip_thickness * (1 - 0.25 * shape.spread)
    line = _ACROSS_LIPS * half_width + 1j * (look.mouth_y + 0.25 * _JAW_DROP * shape.jaw)
    arch = (1 - _ACROSS_LIPS**2) ** (0.75 + 0.25 * shape.spread)
    opening = np.maximum(0, 1 - (_ACROSS_LIPS / (0.9 + 0.12 * min(0, shape.spread))) ** 2) ** 0.6
    top = line - 1j * opening * (0.008 + 0.085 * shape.gap)
    bottom = line + 1j * opening * (0.008 + 0.11 * shape.gap + 0.5 * _JAW_DROP * shape.jaw)
    bow = 1 - 0.25 * np.exp(-((_ACROSS_LIPS / 0.14) ** 2))
    upper_lip = top - 1j * arch * bow * thickness * (0.85 - 0.3 * shape.press)
    lower_lip = bottom + 1j * arch * thickness * (1.2 - 0.7 * shape.press)

    canvas.fill(_between(upper_lip, line), look.lips * 0.85)
    canvas.fill(_between(line, lower_lip), look.lips)
    canvas.fill(_between(top, bottom), _BLACK * (1, 1, 2))
    room = (bottom - top).imag
    if shape.gap > 0.05:
        middle = np.s_[4:-4]
        teeth = _WHITE * min(1, 0.3 + 0.65 * shape.teeth)
        lower_teeth = bottom - 1j * np.minimum(room * 0.3, 0.04 * shape.teeth**2)
        canvas.fill(_between(lower_teeth[middle], bottom[middle]), teeth * 0.75)
        tongue = bottom - 1j * room * (0.2 * (1 - shape.teeth) + 0.65 * shape.tongue) * arch**2
        canvas.fill(_between(tongue[middle], bottom[middle]), np.array([100, 95, 185]))
        upper_teeth = top + 1j * np.minimum(room * 0.7, 0.07 * shape.teeth)
        canvas.fill(_between(top[middle], upper_teeth[middle]), teeth)


def _between(upper: Floats, lower: Floats) -> Floats:
    return np.concatenate([upper, lower[::-1]])


def paste(canvas: Canvas, frame: Image, origin: complex, unit: complex) -> None:
    """Lay the head on `frame`, with its point p at `origin + p * unit`."""
    height, width = canvas.image.shape[:2]
    step = unit / canvas.scale
    corner = origin + canvas.corner * unit
    corners = corner + step * np.array([0, width, height * 1j, width + height * 1j])
    left, top = max(0, int(corners.real.min())), max(0, int(corners.imag.min()))
    area = frame[top : max(0, int(corners.imag.max())), left : max(0, int(corners.real.max()))]
    if not area.size:
        return
    shift = corner - complex(left, top) + (step - 1) * (0.5 + 0.5j)
    to_area = np.array([[step.real, -step.imag, shift.real], [step.imag, step.real, shift.imag]])
    head = cv2.warpAffine(canvas.image, to_area, (area.shape[1], area.shape[0]))
    solid = cv2.threshold(cv2.extractChannel(head, 3), 200, 255, cv2.THRESH_BINARY)[1]
    cv2.copyTo(cv2.cvtColor(head, cv2.COLOR_BGRA2BGR), solid, area)
