"""Turn likenesses into the chance that each word was said."""

import numpy as np

from lipread.common.arrays import Floats, Ints

LEAST_CONFIDENCE = 0.5
"""Below this, the reading is unknown."""

# The weights come from a logistic regression on the development speakers, over profiles of
# 1 to 7 words with 1 to 5 takes each.
_SLOPE = 33.0
_OWN_WEIGHT, _RIVAL_WEIGHT = 0.485, 0.2
_MARGIN, _FEW_TAKES_MARGIN, _FEW_WORDS_MARGIN = 0.027, 0.026, -0.046
_LEAST_RIVAL = 0.13
_LEAST_OWN = 0.3
"""A word whose takes have nothing in common must not come to match anything at all."""
_PROFILE_SHARE = 0.25


def word_thresholds(own_likeness: Floats, labels: Ints) -> Floats:
    """For each label, the likeness to reach before its rival is counted.

    `own_likeness` is how like its own word each take was when it was left out.
    """
    counts = np.bincount(labels)
    repeated = counts[labels] > 1
    # With nothing to measure, go by the number of words: the fewer, the blunter the metric.
    usual = np.median(own_likeness[repeated]) if repeated.any() else 0.3 + 0.35 / len(counts)
    own = np.full(len(counts), usual)
    for label in np.flatnonzero(counts > 1):
        measured = np.median(own_likeness[labels == label])
        own[label] += (1 - _PROFILE_SHARE) * (measured - usual)
    margins = _MARGIN + _FEW_TAKES_MARGIN / counts + _FEW_WORDS_MARGIN / len(counts)
    thresholds: Floats = _OWN_WEIGHT * np.maximum(own, _LEAST_OWN) + margins
    return thresholds


def confidences(scores: Floats, thresholds: Floats) -> Floats:
    """The chance that this is a taught word at all, shared out among the labels.

    An untaught word tends to be a little like several taught ones, so the runner-up raises the
    threshold.
    """
    best = scores.argmax()
    rival = np.delete(scores, best).max(initial=_LEAST_RIVAL)
    clearance = scores[best] - thresholds[best] - _RIVAL_WEIGHT * rival
    odds = np.exp(_SLOPE * (scores - scores[best]))
    shares: Floats = odds / odds.sum() / (1 + np.exp(-_SLOPE * clearance))
    return shares
