"""Taught words in a row: the takes' sounds find the bounds, and the matcher reads each part."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cv2
import numpy as np

from lipread.common.arrays import Floats
from lipread.recognise.chain.alignment import best_row
from lipread.recognise.chain.reader import in_company
from lipread.recognise.reading import Reading
from lipread.recognise.taught.encoder import FRAME_S, VIEW_WH, Encoder
from lipread.recognise.taught.matcher import Matcher
from lipread.recognise.taught.views import still_views
from lipread.recognise.vocabulary import rank
from lipread.recognise.words.keyframes import frames_at
from lipread.segment.utterance import CONTEXT_S, Utterance

if TYPE_CHECKING:
    from lipread.recognise.recogniser import TaughtRecogniser

_TAKES_OF_A_WORD, _MOST_TAKES = 5, 300
_STATE_S, _LEAST_STATES = 0.06, 5
_OWN_CONTEXT_S = 0.02
"""Further out, a part would show its neighbours."""
_RIM_S = 0.1
"""A take's steps reach this far past its bounds, into rest that a row does not have."""
_FILLER_LIKENESS, _ENTRY_COST, _SKIP_COST = 0.55, 0.5, 0.15
_COMPANY_LOG_ODDS = 3.5
_SHORTEST_UNKNOWN_S = 0.45
"""Less than this between two words is a rest."""


class TaughtChain:
    def __init__(self, matcher: Matcher, recogniser: TaughtRecogniser) -> None:
        self._matcher, self._recogniser = matcher, recogniser
        templates = matcher.templates
        labels = np.unique(templates.labels)
        each = int(np.clip(_MOST_TAKES // len(labels), 1, _TAKES_OF_A_WORD))
        takes = [t for label in labels for t in np.flatnonzero(templates.labels == label)[-each:]]
        states = [_states(templates.sounds[take], templates.durations_s[take]) for take in takes]
        self._states, self._lengths = np.concatenate(states), [*map(len, states), 1]
        self._entry_costs = np.append(np.full(len(takes), _ENTRY_COST), 0)
        self.longest_s = float(templates.durations_s[takes].max())

    def read(self, run: Utterance) -> list[Reading]:
        parts = self._read_parts([run.part(*each, _OWN_CONTEXT_S) for each in self._bounds_s(run)])
        words = [part.confidence for part in parts if part.word is not None]
        if len(words) > 1:
            return parts
        whole = self._recogniser.read(run)
        return parts if words and whole.confidence < words[0] else [whole]

    def _read_parts(self, parts: list[Utterance]) -> list[Reading]:
        if not parts:
            return []
        recogniser, words = self._recogniser, self._recogniser.words
        shares = [recogniser.confidences(part) for part in parts]
        taught = np.array([sum(share.values()) for share in shares])
        alone = np.array([[share[word] for word in words] for share in shares])
        pairs = zip(parts, in_company(alone, taught, _COMPANY_LOG_ODDS), strict=True)
        return [rank(part, words, own, recogniser.threshold) for part, own in pairs]

    def _bounds_s(self, run: Utterance) -> list[tuple[float, float]]:
        ticks_s = np.arange(run.start_s - CONTEXT_S, run.end_s + CONTEXT_S, FRAME_S)
        views = still_views(run, self._matcher.reference.locate(run))
        seen = np.stack([cv2.resize(view, VIEW_WH) for view in views])
        rows = Encoder.from_folder(self._matcher.models)(frames_at(ticks_s, run.times_s, seen))
        inside = (ticks_s > run.start_s - FRAME_S / 2) & (ticks_s < run.end_s + FRAME_S / 2)
        rows = rows[inside] / (np.linalg.norm(rows[inside], axis=1, keepdims=True) + 1e-6)
        scores = np.pad(rows @ self._states.T - _FILLER_LIKENESS, ((0, 0), (0, 1)))
        edges_s = np.linspace(run.start_s, run.end_s, len(rows) + 1).tolist()
        return [
            (edges_s[first], edges_s[stop])
            for unit, first, stop in best_row(scores, self._lengths, self._entry_costs, _SKIP_COST)
            if self._lengths[unit] > 1 or (stop - first) * FRAME_S >= _SHORTEST_UNKNOWN_S
        ]


def _states(steps: Floats, duration_s: float) -> Floats:
    rim = _RIM_S / (duration_s + 2 * _RIM_S)
    shares = np.linspace(rim, 1 - rim, max(_LEAST_STATES, round(duration_s / _STATE_S)))
    return frames_at(shares, (np.arange(len(steps)) + 0.5) / len(steps), steps[:, None])[:, 0]
