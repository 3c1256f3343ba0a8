"""Run a bundle's chain network, which names the place in a word that each frame shows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lipread.common.arrays import Floats
from lipread.common.tflite import Graph
from lipread.recognise.chain.alignment import best_alone, best_row
from lipread.recognise.taught.encoder import CHUNK_FRAMES, FRAME_S, VIEW_WH, encoder_input
from lipread.recognise.words.keyframes import frames_at
from lipread.recognise.words.preprocessing import Preprocessing
from lipread.segment.utterance import CONTEXT_S, Utterance

VIEW = Preprocessing(width=VIEW_WH[0], height=VIEW_WH[1])
_HOP_FRAMES = CHUNK_FRAMES // 2
_TICK_S = FRAME_S / 2
"""A short word has fewer frames than places, so paths move on a finer clock."""
_WORD_FRAMES = 16
"""A word said alone is sped up to this many frames, which the network has met."""
_SLOWNESSES = (1.0, 1.8)
"""GRID is spoken fast, and people who mouth words draw them out."""
_WORD_COST, _INACTIVE_COST, _TALK_COST = 1.5, 1.0, 2.0
_REST_COST = 4.0
"""The network takes much that is strange to it for rest, around which any word would fit."""
_WORST = -16.0
"""No single frame rules a word out."""


@dataclass(frozen=True)
class Places:
    """Log chances, a row for each tick: rest, the words' places, and other talk."""

    ticks_s: Floats
    chances: Floats
    lengths: Sequence[int]
    """How many places each word has."""

    @property
    def clearness(self) -> float:
        """The mean chance of each tick's likeliest word."""
        firsts = np.cumsum([0, *self.lengths[:-1]])
        return float(np.add.reduceat(np.exp(self.chances[:, 1:-1]), firsts, axis=1).max(1).mean())

    def fits(self, start_s: float, end_s: float) -> Floats:
        """For each word, how much worse it explains that time than anything does. 0 is best."""
        ticks_s = np.linspace(start_s, end_s, max(round((end_s - start_s) / _TICK_S), 8))
        chances = frames_at(ticks_s, self.ticks_s, self.chances[:, None])[:, 0]
        chances = np.maximum(chances - chances.max(axis=1, keepdims=True), _WORST)
        around = chances[:, 0] - _REST_COST
        fits: Floats = best_alone(chances[:, 1:-1], self.lengths, around) / len(ticks_s)
        return fits

    def bounds_s(self, active: Sequence[int]) -> list[tuple[float, float]]:
        """Of each active word, and of each stretch of other speech."""
        ticks_s = np.linspace(self.ticks_s[0], self.ticks_s[-1], 2 * len(self.ticks_s) - 1)
        chances = np.maximum(frames_at(ticks_s, self.ticks_s, self.chances[:, None])[:, 0], _WORST)
        is_active = np.isin(np.arange(len(self.lengths)), active)
        chances[:, 1:-1] -= np.repeat(_INACTIVE_COST * ~is_active, self.lengths)
        chances[:, -1] -= _TALK_COST
        entry_costs = np.append(0, np.full(len(self.lengths) + 1, _WORD_COST))
        spans: list[tuple[int, int]] = []
        was_other = False
        for unit, first, stop in best_row(chances, [1, *self.lengths, 1], entry_costs, np.inf):
            if unit:
                is_other = unit - 1 not in active
                spans.append((spans.pop()[0] if is_other and was_other else first, stop))
                was_other = is_other
        return [(float(ticks_s[first]), float(ticks_s[stop - 1])) for first, stop in spans]


class ChainNetwork:
    def __init__(self, content: bytes, lengths: Sequence[int]) -> None:
        self._graph, self._lengths = Graph(content), lengths
        self._classes = self._graph.output_shapes["places"][-1]
        if self._classes < sum(lengths) + 2:
            raise ValueError("the graph has too few classes")

    def of_word(self, utterance: Utterance) -> Places:
        """In one chunk, however slowly it is said."""
        step_s = max(FRAME_S, (utterance.end_s - utterance.start_s) / _WORD_FRAMES)
        return self._places(utterance, step_s, CHUNK_FRAMES)

    def of_run(self, utterance: Utterance) -> Places:
        """At the pace that shows its words most clearly."""
        tries = (self._at_pace(utterance, FRAME_S * slowness) for slowness in _SLOWNESSES)
        return max(tries, key=lambda places: places.clearness)

    def _at_pace(self, utterance: Utterance, step_s: float) -> Places:
        frames = (utterance.end_s - utterance.start_s + 2 * CONTEXT_S) / step_s
        count = _HOP_FRAMES * max(2, int(np.ceil(frames / _HOP_FRAMES)))
        places = self._places(utterance, step_s, count)
        seen = abs(places.ticks_s - places.ticks_s.clip(*utterance.times_s[[0, -1]])) < step_s
        return Places(places.ticks_s[seen], places.chances[seen], self._lengths)

    def _places(self, utterance: Utterance, step_s: float, count: int) -> Places:
        middle_s = (utterance.start_s + utterance.end_s) / 2
        ticks_s = middle_s + (np.arange(count) - (count - 1) / 2) * step_s
        views = VIEW.look(frames_at(ticks_s, utterance.times_s, utterance.crops))
        logits = np.zeros((count, self._classes), np.float32)
        weights = np.zeros((count, 1), np.float32)
        # Chunks overlap, and each counts most in its middle, where it sees furthest.
        taper = np.bartlett(CHUNK_FRAMES + 2)[1:-1, None]
        for first in range(0, count - CHUNK_FRAMES + 1, _HOP_FRAMES):
            chunk = np.s_[first : first + CHUNK_FRAMES]
            logits[chunk] += taper * self._graph(encoder_input(views[chunk]))["places"]
            weights[chunk] += taper
        logits /= weights
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        known = 1 + sum(self._lengths)
        odds = np.column_stack([odds[:, :known], odds[:, known:].sum(axis=1)])
        return Places(ticks_s, np.log(odds / odds.sum(axis=1, keepdims=True) + 1e-9), self._lengths)
