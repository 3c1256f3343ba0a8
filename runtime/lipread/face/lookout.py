"""Keep looking for other faces while one is followed, as seldom as is safe."""

import cmath
import itertools
import math
from collections.abc import Sequence

import cv2
import numpy as np

from lipread.common.arrays import Image
from lipread.face.mtcnn import Face
from lipread.face.search import CHANGE_IN_GREY_LEVELS, TILTS, FaceSearch, thumbnail
from lipread.video.frames import Frame

_TILTS_A_SEARCH = 2
_LEAST_CHANGE, _SURELY_SOMEONE = 0.4, 8
"""In a known face's area, and in cells. Less is a fold of the bedding, and no person."""
_HEAD_AND_BODY = np.array([-0.8 - 0.8j, 0.8 - 0.8j, 0.8 + 0.5j, 1.5 + 3j, -1.5 + 3j, -0.8 + 0.5j])
"""In face boxes. What changes there is the person who is already known."""


class Lookout:
    """Searches only a room that has changed since it was last searched."""

    def __init__(self, search: FaceSearch) -> None:
        self._search = search
        self.looked_s = -math.inf
        self._searched_view: Image | None = None
        self._tilts, self._tilts_left = itertools.cycle(TILTS), 0

    @property
    def has_searched(self) -> bool:
        return self._searched_view is not None

    def new_faces(self, frame: Frame, known: Sequence[Face], *, turned: bool) -> list[Face]:
        """Without `turned`, only faces that are upright or lie as the first known one does."""
        self.looked_s = frame.time_s
        view = thumbnail(frame.image)
        tilts: list[float] = []
        if self._has_changed(view, known, view.shape[1] / frame.image.shape[1]):
            self._searched_view, self._tilts_left = view, len(TILTS)
            lying = [cmath.phase(face.window.across) for face in known[:1]]
            tilts = [0.0, *(tilt for tilt in lying if abs(tilt) > math.radians(30))]
        if turned and self._tilts_left > 0:
            self._tilts_left -= _TILTS_A_SEARCH
            tilts += itertools.islice(self._tilts, _TILTS_A_SEARCH)
        return self._search.besides(frame.image, known, tilts)

    def forget(self) -> None:
        """A face was lost, and may be anywhere."""
        self._searched_view = None

    def _has_changed(self, view: Image, known: Sequence[Face], scale: float) -> bool:
        if self._searched_view is None:
            return True
        change = cv2.absdiff(view, self._searched_view)
        for face in known:
            outline = scale * (face.window.centre + _HEAD_AND_BODY * face.window.across)
            points = np.column_stack([outline.real, outline.imag]).round().astype(np.int32)
            cv2.fillPoly(change, [points], (0,))
        face_cells = min(abs(face.window.across) * scale for face in known) ** 2
        changed_cells = np.count_nonzero(change > CHANGE_IN_GREY_LEVELS)
        return bool(changed_cells > min(_LEAST_CHANGE * face_cells, _SURELY_SOMEONE))
