"""Score an utterance against every taught word."""

from dataclasses import dataclass

import numpy as np

from lipread.common.arrays import Floats, Ints
from lipread.recognise.taught.alignment import aligned_likeness
from lipread.recognise.taught.description import Description
from lipread.recognise.taught.metric import Metric

_SHORTLIST = 50
_SHORTLIST_BLUR = 0.06
"""In utterances. Until two are aligned, the same sound may lie this far from its place."""
_SOFTNESS = 0.06
"""A word scores between the mean of its takes and the best of them."""


@dataclass(frozen=True)
class Templates:
    metric: Metric
    details: Floats
    """(take, step, axis), embedded."""
    sounds: Floats
    durations_s: Floats
    labels: Ints

    @classmethod
    def from_takes(cls, takes: Description, labels: Ints) -> "Templates":
        metric = Metric.from_takes(takes.details, labels)
        return cls(metric, metric.embed(takes.details), takes.sounds, takes.duration_s, labels)

    def scores(self, said: Description) -> Floats:
        """The likeness to each label's takes: a row by the details, and one by the sounds."""
        pairs = [(self.details, self.metric.embed(said.details)), (self.sounds, said.sounds)]
        steps = len(said.sounds)
        when = np.linspace(0, 1, steps, dtype=np.float32)
        blur = np.maximum(0, 1 - abs(when[:, None] - when) / (2 * _SHORTLIST_BLUR))
        blur /= blur.sum(axis=1, keepdims=True) * steps
        rough = np.array([t.reshape(len(t), -1) @ (blur @ query).ravel() for t, query in pairs])
        # Aligning only the nearest takes keeps a large profile about as fast as a small one.
        nearest = np.argsort(rough.sum(axis=0))[-_SHORTLIST:]
        by_step = [t[nearest].reshape(-1, query.shape[1]) @ query.T for t, query in pairs]
        aligned = aligned_likeness(np.reshape(by_step, (-1, steps, steps)).T.copy())
        rough[:, nearest] = aligned.reshape(len(pairs), -1)
        sums = [np.bincount(self.labels, np.exp(row / _SOFTNESS)) for row in rough.astype(float)]
        scores: Floats = _SOFTNESS * np.log(sums / np.bincount(self.labels))
        return scores
