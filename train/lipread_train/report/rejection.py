"""Misses against false accepts over all thresholds, and the clips misread at the chosen one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lipread.common.arrays import Floats
from lipread.recognise.words.bundle import Bundle
from lipread.recognise.words.network import WordNetwork
from lipread_train.data.samples import Sample
from lipread_train.report.selection import Selection
from lipread_train.tradeoff import Tradeoff
from lipread_train.training.bundling import float_logits, load_network, recipe_of
from lipread_train.training.made_up import made_up_inputs

_MADE_UP, _MADE_UP_COUNT = "made-up words", 300
_OWN = "own"
_MOST_MISREAD = 300


@dataclass(frozen=True)
class Rejection:
    sections: dict[str, Any]
    misread: list[Sample]
    """In the order of that section."""


def compare_thresholds(bundle: Bundle, selection: Selection) -> Rejection:
    own = [sample for sample in selection.test if sample.clip.word in bundle.active]
    groups = {
        _OWN: own,
        "negatives": selection.negatives,
        "unknown words": selection.unknown,
        "inactive words": [s for s in selection.test if s.clip.word not in bundle.active],
    }
    model, recipe, int8 = load_network(bundle), recipe_of(bundle), WordNetwork(bundle)
    networks: dict[str, Callable[[Iterable[Floats]], list[Floats]]] = {
        "keras": lambda inputs: float_logits(model, inputs, recipe),
        "int8": lambda inputs: [int8.run(values).logits for values in inputs],
    }

    def inputs(kind: str) -> Iterator[Floats]:
        if kind == _MADE_UP:
            return made_up_inputs(own, bundle.preprocessing, _MADE_UP_COUNT)
        return (bundle.preprocessing.network_input(sample.utterance()) for sample in groups[kind])

    active = [bundle.words.index(word) for word in bundle.active]
    said = np.array([bundle.active.index(sample.clip.word) for sample in own], int)
    # Real words say more, and a network that trained on sentences has met no made-up ones.
    kinds = [*groups, *([] if groups["inactive words"] else [_MADE_UP])]
    logits, rejection = {}, {}
    for name, network in networks.items():
        logits = {k: np.reshape(network(inputs(k)), (-1, len(bundle.words) + 1)) for k in kinds}
        others = {kind: rows for kind, rows in logits.items() if kind != _OWN}
        tradeoff = Tradeoff.from_logits(bundle.thresholds, active, logits[_OWN], said, others)
        rejection[name] = tradeoff.rates_at(bundle.thresholds.confidence) | tradeoff.curves()
    # The last logits are int8's.
    misread = _misread(bundle, active, groups, logits)
    sections = {
        "rejection": rejection,
        "misread_count": len(misread),
        "misread": [row for _, row in misread[:_MOST_MISREAD]],
    }
    return Rejection(sections, [sample for sample, _ in misread[:_MOST_MISREAD]])


def _misread(
    bundle: Bundle,
    active: Sequence[int],
    groups: Mapping[str, Sequence[Sample]],
    logits: Mapping[str, Floats],
) -> list[tuple[Sample, dict[str, Any]]]:
    """Confident mistakes come first, and then the misses."""
    found = []
    for kind, samples in groups.items():
        confidences = bundle.thresholds.confidences(logits[kind], active)
        for sample, shares in zip(samples, confidences, strict=True):
            clip, nearest = sample.clip, bundle.active[shares.argmax()]
            answered = bool(shares.max() >= bundle.thresholds.confidence)
            if (nearest if answered else None) != (clip.word if kind == _OWN else None):
                row = {
                    "clip": clip.name,
                    "speaker": clip.speaker,
                    "word": clip.label,
                    "nearest": nearest,
                    "confidence": round(float(shares.max()), 4),
                    "answered": answered,
                }
                found.append((float(shares.max()), sample, row))
    return [(sample, row) for _, sample, row in sorted(found, key=lambda each: -each[0])]
