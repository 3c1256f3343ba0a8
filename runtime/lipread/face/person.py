"""Remember whose face is followed, so that a visitor does not inherit the track.

This is no face recognition. It compares two small pictures, which tells people apart only under
the same light and pose, and nothing of it is stored.
"""

import numpy as np

from lipread.common.arrays import Floats, Image
from lipread.face.mtcnn import Face
from lipread.face.nose_flow import mouth_window
from lipread.face.window import cut

# Likeness is a correlation. On GRID, most pairs of one person are ALIKE or more, and few
# pairs of two people are.
UNLIKE, ALIKE, SURELY_ALIKE, UNCHANGED = 0.6, 0.8, 0.88, 0.97
_RENEWAL = 0.1
_SHORTEST_CLAIM_S, _LONGEST_CLAIM_S = 30.0, 600.0


def portrait_of(image: Image, face: Face) -> Floats:
    """The whole face, so coarse that speech hardly changes it."""
    patch = cut(image, mouth_window(face).part(-0.5j, 1.5), (16, 16), grey=True)
    return _normalised(patch.ravel().astype(np.float32))


def likeness(one: Floats, other: Floats) -> float:
    return float(one @ other)


class Person:
    """Whoever a track began with: how they look, and where they were last seen."""

    def __init__(self, face: Face, portrait: Floats, time_s: float) -> None:
        self.place, self.portrait = face.window, portrait
        self._first_seen_s = self._last_seen_s = time_s

    def seen(self, face: Face, portrait: Floats, time_s: float) -> None:
        self.place, self._last_seen_s = face.window, time_s
        self.portrait = _normalised(self.portrait + _RENEWAL * (portrait - self.portrait))

    def is_expected(self, time_s: float) -> bool:
        """The longer someone stayed, the longer their place is watched for them."""
        stayed_s = self._last_seen_s - self._first_seen_s
        return time_s - self._last_seen_s < min(max(stayed_s, _SHORTEST_CLAIM_S), _LONGEST_CLAIM_S)


def _normalised(values: Floats) -> Floats:
    centred: Floats = values - values.sum() / len(values)
    centred /= np.linalg.norm(centred) + 1e-6
    return centred
