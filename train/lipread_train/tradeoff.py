"""Misses against false accepts, at any threshold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lipread.common.arrays import Floats, Ints
from lipread.recognise.words.confidence import Thresholds
from lipread_train.statistics import Proportion

THRESHOLDS = tuple(percent / 100 for percent in range(101))


@dataclass(frozen=True)
class Tradeoff:
    own: Floats
    """The confidence for each clip of an active word; -1 where another word came first."""
    others: Mapping[str, Floats]
    """By kind, the top confidence for each clip that should get no answer."""

    @classmethod
    def from_logits(
        cls,
        thresholds: Thresholds,
        active: Sequence[int],
        spoken: Floats,
        said: Ints,
        others: Mapping[str, Floats],
    ) -> "Tradeoff":
        """`said` holds places in `active`. Kinds without a clip are left out."""
        shares = thresholds.confidences(spoken, active)
        return cls(
            np.where(shares.argmax(axis=1) == said, shares.max(axis=1), -1),
            {
                kind: thresholds.confidences(logits, active).max(axis=1)
                for kind, logits in others.items()
                if len(logits)
            },
        )

    def missed(self, threshold: float) -> Proportion:
        """Not answered, or answered wrongly."""
        return Proportion(int((self.own < threshold).sum()), len(self.own))

    def accepted(self, threshold: float) -> dict[str, Proportion]:
        return {
            kind: Proportion(int((confidences >= threshold).sum()), len(confidences))
            for kind, confidences in self.others.items()
        }

    def rates_at(self, threshold: float) -> dict[str, Any]:
        return {
            "misses": self.missed(threshold).to_json(),
            "false_accepts": {kind: p.to_json() for kind, p in self.accepted(threshold).items()},
        }

    def curves(self) -> dict[str, Any]:
        """Each has a share for each of `THRESHOLDS`."""
        accepted = [self.accepted(each) for each in THRESHOLDS]
        return {
            "miss_curve": [round(self.missed(each).share, 4) for each in THRESHOLDS],
            "false_accept_curves": {
                kind: [round(rates[kind].share, 4) for rates in accepted] for kind in self.others
            },
        }
