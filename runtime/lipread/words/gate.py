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


DEFAULT_PAUSE_S = 0.3


class Gate:
    """Cuts a stream of mouths into utterances. A pause of up to `pause_s` does not split one."""

    def __init__(self, pause_s: float = DEFAULT_PAUSE_S) -> None:
        self._pause_s = pause_s
        self._mouths: list[Mouth] = []
        self.speaking = False

    def push(self, mouth: Mouth) -> Utterance | None:
        """The utterance that this mouth shows to have ended, if any."""
        if mouth.crop is None:
            return self.flush()
        self._mouths.append(mouth)
        recent = [m for m in self._mouths if m.time_s >= mouth.time_s - self._pause_s]
        if trim_rest(recent):
            self.speaking = True
        elif self.speaking:
            return self.flush()
        else:
            self._mouths = recent
        return None

    def flush(self) -> Utterance | None:
        """The utterance in progress when the stream ends."""
        utterance = trim_rest(self._mouths) if self.speaking else None
        self._mouths, self.speaking = [], False
        return utterance
