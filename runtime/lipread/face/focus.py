"""Ask a lens to focus on the followed face, and otherwise let it hold."""

import math

from lipread.face.track import Mouth
from lipread.face.troubles import Trouble
from lipread.video.frames import Lens

_QUIET_S = 1.0
"""A lens blurs the picture as it searches, so it waits for a pause."""
_SHORTEST_GAP_S, _BLURRED_GAP_S = 3.0, 60.0
_NEW_DISTANCE = math.log(1.3)


class Focus:
    def __init__(self) -> None:
        self._asked_s = -math.inf
        self._lens: Lens | None = None
        """The one that has focused on this face. A camera that is reconnected has a new one."""
        self._width_px = 1.0

    def keep(self, lens: Lens, mouth: Mouth, spoke_s: float) -> None:
        if mouth.earlier is not None:
            self._lens = None
        waited_s = mouth.time_s - self._asked_s
        if not mouth.face or waited_s < _SHORTEST_GAP_S or mouth.time_s - spoke_s < _QUIET_S:
            return
        width_px = abs(mouth.face.window.across)
        if (
            lens is not self._lens
            or abs(math.log(width_px / self._width_px)) > _NEW_DISTANCE
            or (Trouble.BLUR in mouth.troubles and waited_s > _BLURRED_GAP_S)
        ):
            lens.focus_on(mouth.face.window.centre, width_px)
            self._asked_s, self._lens, self._width_px = mouth.time_s, lens, width_px
