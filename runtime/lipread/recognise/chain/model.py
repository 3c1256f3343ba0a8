"""A bundle's words in a row: its chain network finds the bounds, and both networks read each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from lipread.recognise.chain.reader import in_company
from lipread.recognise.reading import Reading
from lipread.recognise.vocabulary import rank
from lipread.recognise.words.chain import ChainNetwork
from lipread.segment.utterance import Utterance

if TYPE_CHECKING:
    from lipread.recognise.recogniser import ModelRecogniser

_COMPANY_LOG_ODDS = 1.5
"""Less than for taught words, since these networks have met words among others."""


class ModelChain:
    longest_s = 1.0

    def __init__(
        self, network: ChainNetwork, active: Sequence[int], recogniser: ModelRecogniser
    ) -> None:
        self._network, self._active, self._recogniser = network, active, recogniser

    def read(self, run: Utterance) -> list[Reading]:
        recogniser, places = self._recogniser, self._network.of_run(run)
        parts = [run.part(*bounds_s) for bounds_s in places.bounds_s(self._active)]
        if len(parts) < 2:
            return [recogniser.read(run)]
        alone = np.array([recogniser.confidences(part, places) for part in parts])
        pairs = zip(parts, in_company(alone, alone.sum(axis=1), _COMPANY_LOG_ODDS), strict=True)
        return [rank(part, recogniser.words, own, recogniser.threshold) for part, own in pairs]
