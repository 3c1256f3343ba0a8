"""Accuracy, with the uncertainty that a small test set leaves."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from scipy.stats import binomtest


@dataclass(frozen=True)
class Proportion:
    hits: int
    count: int

    @classmethod
    def from_outcomes(cls, outcomes: Iterable[Any]) -> "Proportion":
        flags = [bool(outcome) for outcome in outcomes]
        return cls(sum(flags), len(flags))

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Proportion":
        return cls(stored["hits"], stored["count"])

    @property
    def share(self) -> float:
        return self.hits / self.count if self.count else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval."""
        if not self.count:
            return 0.0, 1.0
        low, high = binomtest(self.hits, self.count).proportion_ci(method="wilson")
        return float(low), float(high)

    def to_json(self) -> dict[str, Any]:
        return {
            "share": self.share,
            "hits": self.hits,
            "count": self.count,
            "interval": self.interval,
        }

    def __str__(self) -> str:
        if not self.count:
            return "no clips"
        low, high = self.interval
        return f"{self.share:.1%} ({self.hits} of {self.count}; {100 * low:.0f} to {high:.0%})"
