"""Turn the network's logits into the chance that each active word was said."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lipread.common.arrays import Floats


@dataclass(frozen=True)
class Thresholds:
    confidence: float = 0.5
    """Below this, the reading is unknown."""
    temperature: float = 1.0
    inactive_offset: float = 0.0
    """Log odds for the known words that are not active. They stand in for all other words."""
    no_word_offset: float = 0.0

    def __post_init__(self) -> None:
        offsets = (self.inactive_offset, self.no_word_offset)
        if not (0 <= self.confidence <= 1 and 0.01 <= self.temperature <= 100):
            raise ValueError("confidence must be from 0 to 1, and temperature from 0.01 to 100")
        if not all(abs(offset) <= 100 for offset in offsets):
            raise ValueError("offsets must be from -100 to 100")

    def confidences(self, logits: Floats, active: Sequence[int]) -> Floats:
        """The softmax, for the words at `active`. The last logit is for "no word".

        The other classes keep their share, so a word outside the vocabulary leaves every
        active word unlikely.
        """
        offsets = np.full(logits.shape[-1], self.inactive_offset)
        offsets[list(active)] = 0
        offsets[-1] = self.no_word_offset
        scores = logits / self.temperature + offsets
        odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
        shares: Floats = odds[..., list(active)] / odds.sum(axis=-1, keepdims=True)
        return shares


@dataclass(frozen=True)
class Say:
    """How much the chain network's fits count, in the word network's logits."""

    choice: float
    """Against each word that fits worse than the best."""
    doubt: float
    """For "no word", where even the best fits badly."""

    def __post_init__(self) -> None:
        if not (0 <= self.choice <= 100 and 0 <= self.doubt <= 100):
            raise ValueError("choice and doubt must be from 0 to 100")

    def on(self, logits: Floats, fits: Floats) -> Floats:
        best = fits.max(axis=-1, keepdims=True)
        says: Floats = np.concatenate([self.choice * (fits - best), -self.doubt * best], axis=-1)
        weighed: Floats = logits + says
        return weighed
