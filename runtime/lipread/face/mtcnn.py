"""The MTCNN cascade on TFLite: P-Net proposes, R-Net sifts, O-Net confirms and marks."""

import cmath
import functools
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

import lipread_models
from lipread.common.arrays import Floats, Image
from lipread.common.errors import LipreadError
from lipread.common.tflite import Graph
from lipread.face.boxes import regress, suppress
from lipread.face.window import Window, cut

MIN_FACE_PX = 50
"""The narrowest face that is searched for. Its box is taller than that, which leaves a margin."""

_CELL_PX, _CELL_STRIDE_PX = 12, 2
_PYRAMID_STEP = 0.709
_PNET_THRESHOLD, _RNET_THRESHOLD, _ONET_THRESHOLD = 0.6, 0.7, 0.8
_PROPOSALS_PER_LEVEL = 12
_MOST_LEVEL_PIXELS = 520_000
"""Enough for the narrowest face at 4K. Past that, memory would grow for faces that nobody films."""


@dataclass(frozen=True)
class Face:
    window: Window
    """The square around the face, tilted as the face is."""
    landmarks: tuple[complex, ...]
    """Left eye, right eye, nose, left and right mouth corner, as the picture shows them."""
    score: float

    @property
    def eye_line(self) -> complex:
        return self.landmarks[1] - self.landmarks[0]

    @property
    def eye_centre(self) -> complex:
        return (self.landmarks[0] + self.landmarks[1]) / 2

    @property
    def mouth_centre(self) -> complex:
        return (self.landmarks[3] + self.landmarks[4]) / 2

    def overlaps(self, other: "Face") -> bool:
        """Whether the two are one face, or one hides the other."""
        reach = max(abs(self.window.across), abs(other.window.across)) / 2
        return abs(self.window.centre - other.window.centre) < reach


class Mtcnn:
    """`folder` holds pnet.tflite, rnet.tflite and onet.tflite.

    It defaults to $LIPREAD_MTCNN, and then to the shipped networks.
    """

    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or Path(os.environ.get("LIPREAD_MTCNN") or lipread_models.MTCNN)
        try:
            pnet = (folder / "pnet.tflite").read_bytes()
            # A graph is planned for one input size, so each pyramid level gets its own.
            self._pnet_for = functools.lru_cache(maxsize=48)(functools.partial(Graph, pnet))
            self._rnet = Graph((folder / "rnet.tflite").read_bytes())
            self._onet = Graph((folder / "onet.tflite").read_bytes())
            # Another network may load, and only fail when it is run.
            blank, box = np.zeros((_CELL_PX, _CELL_PX, 3), np.uint8), Window(0j, 1 + 0j)
            self._propose(blank)
            self._sift(blank, box, _UNIT_BOX[np.newaxis])
            self.examine(blank, box)
        except (OSError, ValueError, RuntimeError, LookupError) as error:
            raise LipreadError(
                f"{folder} does not hold working pnet.tflite, rnet.tflite and onet.tflite; "
                "`make models` builds them"
            ) from error

    def detect(
        self,
        image: Image,
        *,
        tilt: float = 0.0,
        min_face_px: float = MIN_FACE_PX,
        past: Sequence[Face] = (),
    ) -> Iterator[Face]:
        """Yield faces within about 30 degrees of `tilt` (radians), large ones first.

        Fine pyramid levels cost the most and come last, so stopping early saves most of the work.
        A face can be yielded again from the next level. No work is spent on those in `past`.
        """
        for view, size_wh in _pyramid(image, tilt, min_face_px):
            proposals = self._propose(cut(image, view, size_wh))
            for face in past:
                centres = (proposals[:, :2] + proposals[:, 2:]) @ (0.5, 0.5j)
                away = abs(view.centre + centres * view.across - face.window.centre)
                proposals = proposals[away > abs(face.window.across) / 2]
            boxes = self._sift(image, view, proposals)
            faces = [self.examine(image, _square(view, box)) for box in boxes]
            confirmed = [face for face in faces if face.score >= _ONET_THRESHOLD]
            yield from _largest_first(confirmed)

    def examine(self, image: Image, window: Window) -> Face:
        """O-Net alone: score, correct and mark the face that `window` is thought to hold."""
        outputs = self._onet(network_input(cut(image, window, (48, 48))))
        points = (outputs["landmarks"][0] - 0.5).tolist()
        # The weights were trained on coordinates that count from 1.
        landmarks = tuple(
            window.to_frame(complex(x, y)) - (0.5 + 0.5j) * window.across / abs(window.across)
            for x, y in zip(points[:5], points[5:], strict=True)
        )
        box = _square(window, regress(_UNIT_BOX, outputs["offsets"][0]))
        levelled = cmath.rect(abs(box.across), cmath.phase(landmarks[1] - landmarks[0]))
        return Face(Window(box.centre, levelled), landmarks, float(outputs["scores"][0, 1]))

    def _propose(self, level: Image) -> Floats:
        """P-Net's best boxes, measured from the level's centre in level widths."""
        height, width = level.shape[:2]
        # P-Net misses faces in dim or flat pictures, such as a night camera's.
        level = cv2.normalize(level, level, 0, 255, cv2.NORM_MINMAX)
        outputs = self._pnet_for((1, height, width, 3))(network_input(level))
        rows, columns = np.nonzero(outputs["scores"][0, :, :, 1] >= _PNET_THRESHOLD)
        if not len(rows):
            return np.empty((0, 4))
        corners = np.column_stack([columns, rows]) * _CELL_STRIDE_PX - (width / 2, height / 2)
        cells = np.hstack([corners, corners + _CELL_PX])
        boxes = regress(cells, outputs["offsets"][0, rows, columns])
        best = suppress(boxes, outputs["scores"][0, rows, columns, 1], 0.5)
        # Larger levels hold more clutter, among which a small face must still get its turn.
        kept: Floats = boxes[best[: _PROPOSALS_PER_LEVEL + level.size // 20_000]] / width
        return kept

    def _sift(self, image: Image, view: Window, proposals: Floats) -> Floats:
        boxes, scores = [], []
        for proposal in proposals:
            outputs = self._rnet(network_input(cut(image, _square(view, proposal), (24, 24))))
            if (score := outputs["scores"][0, 1]) >= _RNET_THRESHOLD:
                centre = (proposal[:2] + proposal[2:]) / 2
                side = max(proposal[2:] - proposal[:2])
                boxes.append(np.tile(centre, 2) + side * regress(_UNIT_BOX, outputs["offsets"][0]))
                scores.append(score)
        if not boxes:
            return proposals[:0]
        return np.array(boxes)[suppress(np.array(boxes), np.array(scores), 0.5)]


_UNIT_BOX = np.array([-0.5, -0.5, 0.5, 0.5])


def _largest_first(faces: list[Face]) -> list[Face]:
    """A level may hold one face in several boxes. Of those, the best scored comes first."""

    def size(face: Face) -> float:
        return max(abs(other.window.across) for other in faces if face.overlaps(other))

    return sorted(faces, key=lambda face: (-size(face), -face.score))


def _pyramid(
    image: Image, tilt: float, min_face_px: float
) -> Iterator[tuple[Window, tuple[int, int]]]:
    """Each level's view of the frame and its size in pixels, coarsest first."""
    height, width = image.shape[:2]
    turn = cmath.rect(1, tilt)
    cosine, sine = abs(turn.real), abs(turn.imag)
    extent_wh = (width * cosine + height * sine, width * sine + height * cosine)
    face_px = max(min_face_px, _CELL_PX * (width * height / _MOST_LEVEL_PIXELS) ** 0.5)
    levels: list[tuple[Window, tuple[int, int]]] = []
    while face_px <= 1.5 * min(width, height):
        # A border of one stride lets cells reach a face that overflows the frame.
        level_w, level_h = (
            max(_CELL_PX, round(extent * _CELL_PX / face_px) + 2 * _CELL_STRIDE_PX)
            for extent in extent_wh
        )
        view = Window(complex(width, height) / 2, turn * level_w * face_px / _CELL_PX)
        levels.append((view, (level_w, level_h)))
        face_px /= _PYRAMID_STEP
    return iter(levels[::-1])


def _square(view: Window, box: Floats) -> Window:
    left, top, right, bottom = box.tolist()
    return view.part(complex(left + right, top + bottom) / 2, max(right - left, bottom - top, 1e-3))


def network_input(patch: Image) -> Floats:
    values = cv2.cvtColor(patch, cv2.COLOR_BGR2RGB)[np.newaxis].astype(np.float32)
    values -= 127.5
    values /= 128
    return values
