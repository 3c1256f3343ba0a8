"""All that is learnt from a profile's takes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lipread.common.arrays import Floats, Ints
from lipread.recognise.taught import decision
from lipread.recognise.taught.description import describe
from lipread.recognise.taught.metric import Metric
from lipread.recognise.taught.registration import Reference
from lipread.recognise.taught.templates import Templates
from lipread.segment.utterance import Utterance

VERSION = 5
"""Raise this with any change in this package that makes a stored Matcher stale."""

_FOLDS = 5


@dataclass(frozen=True)
class Matcher:
    reference: Reference
    templates: Templates
    thresholds: Floats

    @classmethod
    def learn(
        cls, reference: Reference, descriptions: Floats, labels: Ints
    ) -> tuple["Matcher", list[Floats]]:
        """The matcher, and the confidences that it gives each take when that take is left out."""
        templates = Templates.from_takes(descriptions, labels)
        scores = _held_out_scores(templates, descriptions, labels)
        thresholds = decision.word_thresholds(scores[np.arange(len(labels)), labels], labels)
        held_out = [decision.confidences(row, thresholds) for row in scores]
        return cls(reference, templates, thresholds), held_out

    def confidences(self, utterance: Utterance) -> Floats:
        """One for each label. What they leave of 1 is the chance that it was none of them."""
        steps = self.templates.takes.shape[1]
        description = describe(utterance, self.reference.locate(utterance), steps)
        return decision.confidences(self.templates.scores(description), self.thresholds)

    def to_arrays(self) -> dict[str, Floats]:
        return {
            "reference": self.reference.template,
            "axes": self.templates.metric.axes,
            "whitening": self.templates.metric.whitening,
            "takes": self.templates.takes,
            "labels": self.templates.labels,
            "thresholds": self.thresholds,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats]) -> "Matcher":
        metric = Metric(arrays["axes"], arrays["whitening"])
        templates = Templates(metric, arrays["takes"], arrays["labels"])
        return cls(Reference(arrays["reference"]), templates, arrays["thresholds"])


def _held_out_scores(everything: Templates, descriptions: Floats, labels: Ints) -> Floats:
    """The metric is learnt afresh for each fold, or it would flatter the takes that shaped it."""
    counts = np.bincount(labels)
    folds = np.full(len(labels), -1)
    for label in np.flatnonzero(counts > 1):
        folds[labels == label] = np.arange(counts[label]) % _FOLDS
    scores = np.empty((len(labels), len(counts)), np.float32)
    for fold in range(folds.max() + 1):
        out = folds == fold
        rest = Templates.from_takes(descriptions[~out], labels[~out])
        scores[out] = [rest.scores(description) for description in descriptions[out]]
    for only_take in np.flatnonzero(folds < 0):
        scores[only_take] = everything.scores(descriptions[only_take])
        scores[only_take, labels[only_take]] = -1
    return scores
