"""What a recogniser needs in order to read words in a row."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lipread.common.arrays import Floats
from lipread.recognise.reading import Reading
from lipread.segment.utterance import Utterance

_ROUNDS = 3


class ChainReader(Protocol):
    @property
    def longest_s(self) -> float:
        """How long its longest word usually lasts."""

    def read(self, run: Utterance) -> list[Reading]:
        """At least one reading, in order and with no overlap. What is no word is unknown."""


@dataclass(frozen=True)
class Unsplit:
    """For a recogniser that has nothing to split a run by."""

    read_one: Callable[[Utterance], Reading]
    longest_s = math.inf

    def read(self, run: Utterance) -> list[Reading]:
        return [self.read_one(run)]


def in_company(confidences: Floats, known: Floats, log_odds: float) -> Floats:
    """Raise the `confidences` (part, word) of parts that stand beside a sure word, by `log_odds`.

    `known` is each part's chance of being any word at all. Neighbours blur a word's ends, and a
    person who has just said one word is likely to be saying another.
    """
    raised = confidences
    for _ in range(_ROUNDS):
        others = np.where(np.eye(len(raised)), 0, raised.max(axis=1))
        gains = np.exp(log_odds * others.max(axis=1))
        raised = confidences * (gains / (1 + (gains - 1) * known))[:, None]
    return raised
