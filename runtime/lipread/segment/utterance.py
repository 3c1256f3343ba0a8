"""The mouth crops of one word or phrase, or the reason that a movement was none."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lipread.common.arrays import Floats, Image
from lipread.face.mouths import Mouth

CONTEXT_S = 0.2
"""How much an utterance keeps on either side of its bounds, where the video has it."""
MAX_UTTERANCE_S = 8.5
"""Eight seconds of speech, and time for the lips to leave their rest and come back."""
LONGEST_STEP_S = 0.5
"""Frames further apart than this do not belong to one movement."""


@dataclass(frozen=True)
class Utterance:
    times_s: Floats
    crops: Image
    start_s: float
    end_s: float

    @classmethod
    def from_mouths(cls, mouths: Iterable[Mouth], start_s: float, end_s: float) -> "Utterance":
        """At least one of `mouths` must have a crop within the bounds and their context."""
        kept = [
            (mouth.time_s, mouth.crop)
            for mouth in mouths
            if mouth.crop is not None and start_s - CONTEXT_S <= mouth.time_s <= end_s + CONTEXT_S
        ]
        times_s, crops = zip(*kept, strict=True)
        return cls(np.array(times_s), np.stack(crops), start_s, end_s)

    def part(self, start_s: float, end_s: float, context_s: float = CONTEXT_S) -> "Utterance":
        first, stop = np.searchsorted(self.times_s, [start_s - context_s, end_s + context_s])
        kept = np.s_[min(first, stop - 1) : stop]
        return Utterance(self.times_s[kept], self.crops[kept], start_s, end_s)


@dataclass(frozen=True)
class Dropped:
    """A movement that is no utterance."""

    start_s: float
    end_s: float
    reason: str
    was_try: bool = True
    """Whether the person may have been trying to speak, and so must hear of it."""
