"""Where a network is right and wrong: by word, by speaker, by clip and by confidence."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lipread.common.arrays import Ints
from lipread.recognise.words.bundle import Bundle
from lipread_train.data.samples import Sample
from lipread_train.report.runs import Run
from lipread_train.statistics import Proportion

_CONFIDENCE_BINS = 5


def recall_by(
    labels: Sequence[str], truth: Ints, runs: Mapping[str, Run]
) -> dict[str, dict[str, Any]]:
    right = {name: run.answers == truth for name, run in runs.items()}
    return {
        label: {
            name: Proportion.from_outcomes(flags[np.array(labels) == label]).to_json()
            for name, flags in right.items()
        }
        for label in sorted(set(labels))
    }


def active_accuracy(bundle: Bundle, truth: Ints, run: Run) -> Proportion:
    """On clips of the active words, choosing among those alone, as the runtime does."""
    active = np.array([bundle.words.index(word) for word in bundle.active])
    right = active[run.logits[:, active].argmax(axis=1)] == truth
    return Proportion.from_outcomes(right[np.isin(truth, active)])


def confusions(words: Sequence[str], truth: Ints, run: Run) -> dict[str, dict[str, int]]:
    """For each word that was said, how often each word was read."""
    counts: dict[str, dict[str, int]] = {}
    for (said, read), count in sorted(Counter(zip(truth, run.answers, strict=True)).items()):
        counts.setdefault(words[said], {})[words[read]] = count
    return counts


def changed_clips(
    words: Sequence[str], samples: Sequence[Sample], runs: Mapping[str, Run]
) -> list[dict[str, Any]]:
    """Those on which the networks do not all give one answer."""
    answers = np.stack([run.answers for run in runs.values()], axis=1)
    return [
        {
            "clip": sample.clip.name,
            "speaker": sample.clip.speaker,
            "word": sample.clip.word,
            "answers": {name: words[index] for name, index in zip(runs, row, strict=True)},
        }
        for sample, row in zip(samples, answers, strict=True)
        if len(set(row)) > 1
    ]


def confidence_calibration(bundle: Bundle, truth: Ints, run: Run) -> dict[str, Any]:
    """Whether the runtime's confidence means what it says, on the active words if any was said."""
    active = [bundle.words.index(word) for word in bundle.active]
    if not np.isin(truth, active).any():
        active = list(range(len(bundle.words)))
    said = np.isin(truth, active)
    shares = bundle.thresholds.confidences(run.logits[said], active)
    confidence, right = shares.max(axis=1), np.array(active)[shares.argmax(axis=1)] == truth[said]
    bins = np.minimum(confidence * _CONFIDENCE_BINS, _CONFIDENCE_BINS - 1).astype(int)
    members = [bins == number for number in np.unique(bins)]
    answered = confidence >= bundle.thresholds.confidence
    gaps = [abs((confidence[member] - right[member]).sum()) for member in members]
    return {
        "expected_error": float(sum(gaps) / len(right)),
        "answered": Proportion.from_outcomes(answered).to_json(),
        "right_when_answered": Proportion.from_outcomes(right[answered]).to_json(),
        "bins": [
            {
                "confidence": float(confidence[member].mean()),
                "accuracy": Proportion.from_outcomes(right[member]).to_json(),
            }
            for member in members
        ],
    }
