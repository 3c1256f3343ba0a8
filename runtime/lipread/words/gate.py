"""Find where the mouth starts and stops moving."""

from collections.abc import Sequence

import cv2
import numpy as np

from lipread.face.mouths import Mouth
from lipread.words.keyframes import frames_at
from lipread.words.utterance import Utterance

_LAG_S = 0.08
_LEAST_MOTION = 0.05


def trim_rest(mouths: Sequence[Mouth]) -> Utterance | None:
    """The one utterance in a clip, or None if the mouth never moves."""
    whole = Utterance.from_mouths(mouths, mouths[0].time_s, mouths[-1].time_s)
    lips = np.stack([cv2.resize(c[16:48, 20:60], (10, 8), interpolation=3) for c in whole.crops])
    change = lips - frames_at(whole.times_s - _LAG_S, whole.times_s, lips)
    motion = change.std(axis=(1, 2)) / (lips.std() + 1)
    moving_s = whole.times_s[motion > max(_LEAST_MOTION, 0.3 * motion.max())]
    if not len(moving_s):
        return None
    return Utterance.from_mouths(mouths, max(0.0, moving_s[0] - _LAG_S), float(moving_s[-1]))
