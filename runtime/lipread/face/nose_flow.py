"""Hold the mouth window still on a face, with no delay.

Landmarks jitter, and mouth corners move with speech. Averaging them would lag behind a moving
head. So the window follows the optical flow of the nose, which is precise but drifts, and the
landmarks only pull it slowly back.
"""

import cv2
import numpy as np

from lipread.common.arrays import Image
from lipread.face.mtcnn import Face
from lipread.face.window import Window, cut

CROP_WIDTH_IN_EYE_DISTANCES = 1.8

_NOSE_CENTRE, _NOSE_WIDTH = -0.36j, 0.8
_NOSE_SIZE_WH = (40, 24)
_NOSE_POINT = np.array([[[19.5, 11.5]]], np.float32)
_FLOW_WINDOW_WH = (27, 15)
_MOST_NOSE_CHANGE = 8.0
"""In grey levels, after the move is undone. Speech changes it less than anything in front does."""
_BREAK = 20.0
"""A laugh or a quick turn changes it less than this."""
_LEAST_PULL = 0.06
_FULL_PULL_ERROR = 0.2
"""A disagreement of this share of the window's width is no jitter, and is followed at once."""


def mouth_window(face: Face) -> Window:
    """Centred just below the mouth corners, as the jaw opens downwards; level with the eyes."""
    # The eyes draw together when the head turns, and the mouth nears them when it nods.
    # Their mean changes less than either, and varies less between people.
    eye_distance = (abs(face.eye_line) + abs(face.mouth_centre - face.eye_centre) / 1.1) / 2
    level = face.eye_line / abs(face.eye_line)
    window = Window(face.mouth_centre, level * eye_distance * CROP_WIDTH_IN_EYE_DISTANCES)
    return window.part(0.03j, 1.0)


class NoseFlow:
    def __init__(self, image: Image, face: Face) -> None:
        self.window = mouth_window(face)
        self.sees_nose = True
        self.is_unbroken = True
        """Whether the nose has been followed through every frame since the last landmarks."""
        self._nose = self._cut_nose(image)

    def follow_flow(self, image: Image) -> complex:
        """Move with the head, and return how far that was, in pixels of the frame."""
        points, found, errors = cv2.calcOpticalFlowPyrLK(
            self._nose,
            self._cut_nose(image),
            _NOSE_POINT,
            _NOSE_POINT.copy(),
            winSize=_FLOW_WINDOW_WH,
            maxLevel=0,
        )
        self.sees_nose = bool(found[0, 0] and errors[0, 0] < _MOST_NOSE_CHANGE)
        self.is_unbroken &= bool(found[0, 0] and errors[0, 0] < _BREAK)
        if not found[0, 0]:
            return 0j
        shift = complex(*(points - _NOSE_POINT)[0, 0].tolist()) / _NOSE_SIZE_WH[0] * _NOSE_WIDTH
        moved = shift * self.window.across
        self.window = Window(self.window.centre + moved, self.window.across)
        return moved

    def pull_towards(self, image: Image, face: Face) -> None:
        target, window = mouth_window(face), self.window
        self.window = Window(
            window.centre + self._pull(target.centre - window.centre),
            window.across + self._pull((target.across - window.across) / 2) * 2,
        )
        self._nose, self.is_unbroken = self._cut_nose(image), True

    def _pull(self, error: complex) -> complex:
        urgency = abs(error) / abs(self.window.across) / _FULL_PULL_ERROR
        return error * min(1.0, _LEAST_PULL + urgency**2)

    def _cut_nose(self, image: Image) -> Image:
        nose = cut(image, self.window.part(_NOSE_CENTRE, _NOSE_WIDTH), _NOSE_SIZE_WH, grey=True)
        # Flow assumes constant brightness, which a lamp or auto-exposure does not give.
        mean, deviation = (value.item() for value in cv2.meanStdDev(nose))
        gain = 40 / max(deviation, 1.0)
        return cv2.addWeighted(nose, gain, nose, 0, 128 - gain * mean)
