"""Score an utterance against every taught word."""

from dataclasses import dataclass

import numpy as np

from lipread.common.arrays import Floats, Ints
from lipread.recognise.taught.alignment import aligned_likeness
from lipread.recognise.taught.metric import Metric

_SHORTLIST = 50
_SOFTNESS = 0.1
"""A word scores between the mean of its takes and the best of them."""


@dataclass(frozen=True)
class Templates:
    metric: Metric
    takes: Floats
    """(take, step, axis), embedded."""
    labels: Ints

    @classmethod
    def from_takes(cls, descriptions: Floats, labels: Ints) -> "Templates":
        metric = Metric.from_takes(descriptions, labels)
        return cls(metric, metric.embed(descriptions), labels)

    def scores(self, description: Floats) -> Floats:
        """The likeness to each label's takes."""
        query = self.metric.embed(description)
        likeness = self.takes.reshape(len(self.takes), -1) @ query.ravel() / len(query)
        # Aligning only the nearest takes keeps a large profile about as fast as a small one.
        nearest = np.argsort(likeness)[-_SHORTLIST:]
        by_step = self.takes[nearest].reshape(-1, query.shape[1]) @ query.T
        by_step = by_step.reshape(len(nearest), len(query), -1).T
        likeness[nearest] = aligned_likeness(np.ascontiguousarray(by_step))
        means = np.bincount(self.labels, np.exp(likeness / _SOFTNESS)) / np.bincount(self.labels)
        scores: Floats = _SOFTNESS * np.log(means)
        return scores
