"""Notice what is wrong with the video, so that the user can be told its cure."""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from enum import Enum
from itertools import pairwise

import cv2
import numpy as np

from lipread.common.arrays import Floats, Image
from lipread.face.window import Window, cut
from lipread.video.frames import LEAST_FPS, Frame

_VIEW_WH = (80, 64)
_LOOKS_KEPT, _LEAST_LOOKS = 12, 3
_LOOK_GAP_S, _FIRST_CALM_GAP_S, _CALM_GAP_S = 0.31, 0.83, 2.1
_TIMES_KEPT, _LEAST_TIMES = 16, 4
_LEAST_SHARPNESS = 1.44
"""Mouths in focus give 1.5 to 2.5. A blur of 3% of the face's width leaves 1.25 to 1.45."""
_LEAST_LINE, _FAINT_LINE = 0.11, 0.33
"""Of the crop's brightness. Bare lips give 0.2 to 1.2."""
_LEAST_OWN_SHARE = 0.7
_COLOURED, _ONE_COLOUR = 0.06, 0.025
"""Of redness. Skin has 0.1 to 0.25, and none on a night camera."""
_BLURRED_SHARES, _COVERED_SHARES = (0.3, 0.05), (0.8, 0.4)
"""Of the looks: where a trouble begins, and where it ends. Hunting focus is often sharp."""


class Trouble(Enum):
    SLOW = (
        "frame rate",
        "the video has fewer than 10 new pictures a second, too few to read lips",
        "add light, since cameras slow down in the dark, or use a faster camera",
    )
    FLICKER = (
        "flicker",
        "the light flickers, which can cost words",
        "use daylight or another lamp, undimmed, or set the camera's anti-flicker to your mains",
    )
    BLUR = (
        "blur",
        "the picture of the mouth is blurred",
        "clean the lens, focus it on the face with autofocus off, or move the camera closer",
    )
    COVERED = (
        "covered",
        "the mouth is covered",
        "move the mask, hand or bedding away from the lips",
    )

    def __init__(self, kind: str, problem: str, cure: str) -> None:
        self.kind, self.problem, self.cure = kind, problem, cure

    @property
    def reason(self) -> str:
        """In the form of an error's message."""
        return f"{self.problem}; {self.cure}"

    def __str__(self) -> str:
        return f"{self.problem.capitalize()}. {self.cure.capitalize()}."


def frame_rate(times_s: Sequence[float] | Floats) -> float:
    """The usual one, so that neither a hiccup nor rest that an encoder left out counts."""
    gaps_s = [after - before for before, after in pairwise(times_s)]
    if not gaps_s:
        return math.inf
    longest_s = 2.2 * statistics.median_low(gaps_s)
    return 1 / max(statistics.fmean(gap_s for gap_s in gaps_s if gap_s <= longest_s), 1e-3)


class TroubleWatch:
    """Takes one video's frames in order. Its answer changes seldom."""

    def __init__(self) -> None:
        self._times_s: deque[float] = deque(maxlen=_TIMES_KEPT)
        self._looks: deque[Trouble | None] = deque(maxlen=_LOOKS_KEPT)
        self._look_at_s = -math.inf
        self._troubles: tuple[Trouble, ...] = ()

    def after(self, frame: Frame, mouth: Window | None, flickers: bool) -> tuple[Trouble, ...]:
        time_s = frame.time_s
        self._times_s.append(time_s)
        if time_s < self._look_at_s:
            return self._troubles
        self._looks.append(_trouble_in(frame.image, mouth) if mouth else None)
        calm_gap_s = _CALM_GAP_S if len(self._looks) > _LEAST_LOOKS else _FIRST_CALM_GAP_S
        self._look_at_s = time_s + (_LOOK_GAP_S if any(self._looks) else calm_gap_s)
        is_slow = len(self._times_s) >= _LEAST_TIMES and frame_rate([*self._times_s]) < LEAST_FPS
        found = {
            Trouble.SLOW: is_slow,
            Trouble.FLICKER: flickers,
            Trouble.BLUR: self._is_often(Trouble.BLUR, _BLURRED_SHARES),
            Trouble.COVERED: self._is_often(Trouble.COVERED, _COVERED_SHARES),
        }
        self._troubles = tuple(trouble for trouble, holds in found.items() if holds)
        return self._troubles

    def _is_often(self, trouble: Trouble, shares: tuple[float, float]) -> bool:
        count, goes_on = self._looks.count(trouble), trouble in self._troubles
        return count >= max(1 if goes_on else _LEAST_LOOKS, shares[goes_on] * len(self._looks))


def _trouble_in(image: Image, window: Window) -> Trouble | None:
    values = cut(image, window, _VIEW_WH, grey=True).astype(np.float32)
    if _is_covered(values, cut(image, window.part(-0.25j, 0.4), (4, 10))):
        return Trouble.COVERED
    fine, coarse = (_edge_strength(values, blur_px) for blur_px in (1.2, 3.0))
    return Trouble.BLUR if fine < _LEAST_SHARPNESS * coarse else None


def _is_covered(values: Floats, strip: Image) -> bool:
    """Lips are a line that ends at their corners, as a pleat or a finger does not, and are red.

    `strip` runs down the middle of the face, from the brow to the chin.
    """
    pairs = values[16:52].reshape(18, 2, -1).mean(axis=1)
    middle, sides = pairs[:, 24:56].mean(axis=1), pairs[:, np.r_[8:16, 64:72]].mean(axis=1)
    line, own_line = (
        _strongest_line(rows) / (middle.mean() + 5) for rows in (middle, middle - sides)
    )
    _, green, red = strip.mean(axis=1).T
    redness = (red - green) / (red + green + 10)
    skin, lips = redness[1:4].mean(), redness[6:]
    runs_across = (
        own_line < min(_FAINT_LINE, _LEAST_OWN_SHARE * line) and np.ptp(lips) < _ONE_COLOUR
    )
    return bool(line < _LEAST_LINE or runs_across or (skin > _COLOURED and lips.max() < skin / 2))


def _strongest_line(rows: Floats) -> float:
    return float(np.abs(rows[4:] + rows[:-4] - 2 * rows[2:-2]).max())


def _edge_strength(values: Floats, blur_px: float) -> float:
    blurred = cv2.GaussianBlur(values, (0, 0), blur_px)[4:-4, 8:-8]
    return float(cv2.meanStdDev(blurred[1:] - blurred[:-1])[1].item())
