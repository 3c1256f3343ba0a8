"""All that is learnt from a profile's takes."""

import functools
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from lipread.common.arrays import Floats, Ints
from lipread.recognise.taught.decision import DECISION_FILE, Decision, Evidence
from lipread.recognise.taught.description import Description, describe
from lipread.recognise.taught.encoder import ENCODER_FILE, Encoder
from lipread.recognise.taught.metric import Metric
from lipread.recognise.taught.registration import Reference
from lipread.recognise.taught.templates import Templates
from lipread.segment.utterance import Utterance

_FOLDS = 5


@functools.cache
def version_of(models: Path) -> str:
    """Changes with all that makes a stored Matcher stale: the models, and this package's code."""
    files = [models / ENCODER_FILE, models / DECISION_FILE, *Path(__file__).parent.glob("*.py")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(files))).hexdigest()


@dataclass(frozen=True)
class Matcher:
    models: Path
    """The folder with the encoder and the decision."""
    reference: Reference
    templates: Templates
    usual: Floats
    """The scores that each label's takes get when they are left out."""

    @classmethod
    def learn(
        cls, models: Path, reference: Reference, takes: Description, labels: Ints
    ) -> tuple["Matcher", list[Evidence]]:
        """The matcher, and the evidence for each take when that take is left out."""
        templates = Templates.from_takes(takes, labels)
        held_out = _held_out(templates, takes)
        own = np.array(
            [scores[:, label] for (_, scores), label in zip(held_out, labels, strict=True)]
        )
        medians = [np.median(own[labels == label], axis=0) for label in range(labels.max() + 1)]
        usual = np.maximum(medians, 0).T
        return cls(models, reference, templates, usual), [
            Evidence.from_match(rest, usual, takes.at(index), scores)
            for index, (rest, scores) in enumerate(held_out)
        ]

    def evidence(self, said: Description) -> Evidence:
        return Evidence.from_match(self.templates, self.usual, said, self.templates.scores(said))

    def confidences(self, utterance: Utterance) -> Floats:
        """One for each label. What they leave of 1 is the chance that it was none of them."""
        steps = self.templates.sounds.shape[1]
        said = describe(utterance, self.reference, Encoder.from_folder(self.models), steps)
        return Decision.from_folder(self.models).confidences(self.evidence(said))

    def to_arrays(self) -> dict[str, Floats]:
        arrays = vars(self.templates) | vars(self.templates.metric)
        del arrays["metric"]
        return arrays | {"reference": self.reference.template, "usual": self.usual}

    @classmethod
    def from_arrays(cls, models: Path, arrays: Mapping[str, Floats]) -> "Matcher":
        metric = Metric(*(arrays[field.name] for field in fields(Metric)))
        templates = Templates(metric, *(arrays[field.name] for field in fields(Templates)[1:]))
        return cls(models, Reference(arrays["reference"]), templates, arrays["usual"])


def _held_out(everything: Templates, takes: Description) -> list[tuple[Templates, Floats]]:
    """For each take, templates without it, and its scores against them.

    The metric is learnt afresh for each fold, or it would flatter the takes that shaped it.
    """
    labels = everything.labels
    folds = _folds(labels)
    held_out = {}
    for fold in np.unique(folds):
        out = folds == fold
        rest = everything if fold < 0 else Templates.from_takes(takes.at(~out), labels[~out])
        for index in np.flatnonzero(out).tolist():
            held_out[index] = rest, rest.scores(takes.at(index))
            if fold < 0:
                held_out[index][1][:, labels[index]] = -1
    return [held_out[index] for index in sorted(held_out)]


def _folds(labels: Ints) -> Ints:
    """A word's only take is in fold -1."""
    counts = np.bincount(labels)
    folds = np.full(len(labels), -1)
    for label in np.flatnonzero(counts > 1):
        folds[labels == label] = np.arange(counts[label]) % _FOLDS
    return folds
