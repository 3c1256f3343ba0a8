"""Cut words out of one speaker's sentences, and lay them in a row."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lipread.common.arrays import Floats
from lipread.recognise.words.keyframes import frames_at
from lipread_train.data.sentences import GridSentence


class Laid(NamedTuple):
    """One word of a sentence, and the time that it takes up in the row."""

    sentence: GridSentence
    number: int
    start_s: float
    end_s: float

    @property
    def word(self) -> str:
        return self.sentence.words[self.number][0]


def spliced(row: Sequence[Laid], times_s: Floats, rest: Floats, fade_s: float) -> Floats:
    """The crops at those times. Each word fades into the next, or into `rest` across a gap."""
    weights = np.array(
        [np.minimum(times_s - laid.start_s, laid.end_s - times_s) / fade_s + 1 for laid in row], "f"
    ).clip(0, 1)
    weights /= np.maximum(weights.sum(axis=0), 1)
    crops: Floats = (1 - weights.sum(axis=0))[:, None, None] * rest.astype("f")
    for laid, weight in zip(row, weights, strict=True):
        if (shown := weight > 0).any():
            _, start_s, end_s = laid.sentence.words[laid.number]
            pace = (end_s - start_s) / (laid.end_s - laid.start_s)
            moments_s = start_s + (times_s[shown] - laid.start_s) * pace
            # Further out, the sentence's next word would show.
            moments_s = moments_s.clip(start_s - 0.04, end_s + 0.02)
            own = frames_at(moments_s, laid.sentence.times_s, laid.sentence.crops)
            crops[shown] += weight[shown, None, None] * own
    return crops
