"""Fit the decision to trials, so that every kind of profile lets few untaught words through."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
from scipy import optimize, special

from lipread.common.arrays import Floats
from lipread.recognise.taught.decision import DECISION_FILE, Decision
from lipread_train.matching.trials import Trial

UNTAUGHT_SHARE = 0.04
"""Aimed at in each group of profiles. New speakers get somewhat more."""
_SET_WEIGHTS = {"javanese": 1.0, "miracl": 1.0, "avletters": 0.1}
"""Many letters look the same, so no threshold can keep the untaught ones out."""
_KIND_WEIGHTS = {"taught": 0.7, "another day": 0.3, "untaught": 1.0, "half": 0.15, "talk": 20.0}
_SMALL_PROFILE_WEIGHT, _LEAST_GROUP = 0.3, 100
_FOR_A_WORD = {"details", "details among many", "sounds", "sounds among few"}
_AGAINST_A_WORD = {
    "rival details",
    "close rival",
    "all rivals",
    "rival sounds",
    "other length",
    "below usual details",
    "below usual sounds",
}
"""The signs of these weights are held, so that the fit stays sane far from its data."""
_ROUNDS, _RIDGE = 12, 2e-5
_LATER_QUANTILE = 0.5


def fit_decision(trials: Sequence[Trial], folder: Path) -> None:
    names = list(trials[0].evidence.signs)
    signs = np.array([list(trial.evidence.signs.values()) for trial in trials])
    shortness = np.array([[trial.evidence.shortness] for trial in trials])
    rows = np.hstack([signs * (1 - shortness), signs * shortness])
    is_right = np.array([trial.label == trial.evidence.ranking.argmax() for trial in trials])
    weights, untaught = _weights(trials, is_right)
    least_weights = weights / 3
    bounds = [
        (0 if name in _FOR_A_WORD else None, 0 if name in _AGAINST_A_WORD else None)
        for name in names * 2
    ]
    fitted = np.zeros(rows.shape[1])
    for _ in range(_ROUNDS):
        fitted = _logistic(rows, is_right, weights, fitted, bounds)
        # A group that lets too many through counts for more in the next round.
        for group in untaught:
            excess = (np.mean(rows[group] @ fitted > 0) + 0.02) / (UNTAUGHT_SHARE + 0.02)
            weights[group] = np.maximum(least_weights[group], weights[group] * min(excess, 2))
    pairs = dict(zip(names, fitted.reshape(2, -1).T.round(2).tolist(), strict=True))
    decision = Decision(pairs, _sharpness(trials), _later(trials, rows @ fitted))
    (folder / DECISION_FILE).write_text(json.dumps(asdict(decision), indent=1) + "\n")


def _weights(trials: Sequence[Trial], is_right: Floats) -> tuple[Floats, list[list[int]]]:
    """Each set, size of profile and number of takes counts alike, however many trials it has."""
    groups: dict[tuple[str, str, bool, int], list[int]] = {}
    for index, trial in enumerate(trials):
        words, takes = trial.profile
        # Where the wrong word ranks first, it is for the sharpness to hold it back.
        if trial.kind in _KIND_WEIGHTS and (trial.label is None or is_right[index]):
            groups.setdefault((trial.data_set, trial.kind, words < 3, takes // 2), []).append(index)
    weights = np.zeros(len(trials))
    for (data_set, kind, is_small, _), group in groups.items():
        weight = _SET_WEIGHTS[data_set] * _KIND_WEIGHTS[kind] * min(1, len(group) / _LEAST_GROUP)
        weights[group] = weight * (_SMALL_PROFILE_WEIGHT if is_small else 1) / len(group)
    return weights, [
        group
        for (data_set, kind, *_), group in groups.items()
        if kind == "untaught" and _SET_WEIGHTS[data_set] == 1
    ]


def _logistic(
    rows: Floats,
    is_right: Floats,
    weights: Floats,
    start: Floats,
    bounds: Sequence[tuple[int | None, int | None]],
) -> Floats:
    def loss_and_slope(fitted: Floats) -> tuple[float, Floats]:
        odds = rows @ fitted
        loss = weights @ np.logaddexp(0, np.where(is_right, -odds, odds))
        slope = (weights * (special.expit(odds) - is_right)) @ rows
        return loss + _RIDGE * fitted @ fitted, slope + 2 * _RIDGE * fitted

    fitted: Floats = optimize.minimize(loss_and_slope, start, jac=True, bounds=bounds).x
    return fitted


def _sharpness(trials: Sequence[Trial]) -> float:
    """That under which the words that were said are the most likely."""
    said = [t for t in trials if t.kind in ("taught", "another day")]
    gaps = [
        (_SET_WEIGHTS[t.data_set], t.evidence.ranking - t.evidence.ranking[t.label]) for t in said
    ]

    def loss(sharpness: float) -> float:
        return float(sum(weight * np.log(np.exp(sharpness * gap).sum()) for weight, gap in gaps))

    best = optimize.minimize_scalar(loss, bounds=(5, 80), options={"xatol": 0.5})
    return round(float(best.x), 1)


def _later(trials: Sequence[Trial], log_odds: Floats) -> float:
    """How far the median word's odds on another day fall short of its left-out takes'."""
    by_word: dict[object, dict[str, list[float]]] = {}
    for trial, odds in zip(trials, log_odds, strict=True):
        if trial.label is not None:
            by_word.setdefault((trial.speaker, trial.number, trial.label), {}).setdefault(
                trial.kind, []
            ).append(odds)
    falls = [
        np.median(kinds["left out"]) - np.median(kinds["another day"])
        for kinds in by_word.values()
        if {"left out", "another day"} <= kinds.keys()
    ]
    return round(max(0.0, float(np.quantile(falls, _LATER_QUANTILE))), 2)
