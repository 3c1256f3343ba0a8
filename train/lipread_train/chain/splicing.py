"""Cut words out of one speaker's sentences, and lay them in a row."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lipread.common.arrays import Floats
from lipread.common.numbers import DIGITS
from lipread.face.mouths import Mouth
from lipread.recognise.taught.encoder import FRAME_S
from lipread.recognise.words.keyframes import frames_at
from lipread.segment.clip import Timing, find_utterance
from lipread.segment.utterance import Utterance
from lipread_train.data.sentences import GridSentence

_REST_S, _FADE_S, _ALONE_SLOWNESS = 1.0, 0.08, 1.5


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


def digits_in_rest(
    sentences: Sequence[GridSentence], gaps_s: Sequence[float] = (), slowness: float = 1.0
) -> tuple[list[str], list[Mouth]]:
    """The digits of one speaker's sentences, and a stream that says them, with rest around it."""
    row, time_s = [], _REST_S
    for sentence, gap_s in zip(sentences, [*gaps_s, _REST_S], strict=True):
        number = next(n for n, (word, _, _) in enumerate(sentence.words) if word in DIGITS)
        _, start_s, end_s = sentence.words[number]
        row.append(Laid(sentence, number, time_s, time_s + slowness * (end_s - start_s)))
        time_s = row[-1].end_s + gap_s
    times_s = np.arange(0, time_s, FRAME_S)
    crops = spliced(row, times_s, sentences[0].crops[0], slowness * _FADE_S)
    mouths = map(Mouth, times_s.tolist(), crops.round().astype(np.uint8))
    return [laid.word for laid in row], list(mouths)


def digits_both_ways(
    sentences: Sequence[GridSentence],
) -> tuple[list[str], list[Utterance], list[Utterance | None]]:
    """Each one's digit: cut at its aligned bounds, and as the gate finds it said alone, slowly."""
    words = [(s, *word) for s in sentences for word in s.words if word[0] in DIGITS]
    alone = (digits_in_rest([sentence], slowness=_ALONE_SLOWNESS)[1] for sentence, *_ in words)
    return (
        [word for _, word, _, _ in words],
        [Utterance.from_mouths(s.mouths, start_s, end_s) for s, _, start_s, end_s in words],
        [find_utterance(mouths, Timing()) for mouths in alone],
    )
