"""Choose a fitted bundle's temperature and threshold, for a stated rate of false accepts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize_scalar

from lipread.common.arrays import Floats, Ints
from lipread.recognise.words.bundle import Bundle
from lipread.recognise.words.confidence import Thresholds
from lipread.recognise.words.network import WordNetwork
from lipread_train.data.samples import Sample
from lipread_train.data.splits import Split
from lipread_train.statistics import Proportion
from lipread_train.tradeoff import THRESHOLDS, Tradeoff
from lipread_train.training.made_up import made_up_inputs

DEFAULT_FALSE_ACCEPTS = 0.05
_TEMPERATURES = (1.0, 2.0)
"""The bundle's own words would argue for sharpening, but that makes other words confident too."""
_LEAST_THRESHOLD = 0.5
"""Below this, another answer is the likelier one."""
_ENOUGH_TO_VALIDATE = 10
_MADE_UP_WORDS = 1000
_NO_WORD_OFFSET = -2.0
"""Nearly half of training is made-up words, some hardly different from the real ones. At its full
weight, "no word" casts as much doubt on a real word as on a strange one."""


def can_validate(split: Split, active: Sequence[str]) -> bool:
    return sum(sample.clip.word in active for sample in split.validation) >= _ENOUGH_TO_VALIDATE


def calibrate(
    bundle: Bundle, split: Split, false_accepts: float, crossed: Mapping[Sample, Floats] | None
) -> Bundle:
    """`crossed` holds logits from cross-validation, for a set that is too small to validate."""
    network, preprocessing = WordNetwork(bundle), bundle.preprocessing

    def stacked(rows: Iterable[Floats]) -> Floats:
        return np.reshape(list(rows), (-1, len(bundle.words) + 1))

    held_out = {s: network(s.utterance()).logits for s in split.validation} | dict(crossed or {})
    own = [sample for sample in held_out if sample.clip.word in bundle.active]
    spoken = stacked(held_out[sample] for sample in own)
    said = np.array([bundle.active.index(sample.clip.word) for sample in own], int)
    others = {
        "inactive words": stacked(
            row for sample, row in held_out.items() if sample.clip.word not in bundle.active
        ),
        "negatives": stacked(network(s.utterance()).logits for s in split.negatives.validation),
    }
    offset = 0.0
    if not len(others["inactive words"]):
        offset = _NO_WORD_OFFSET
        made_up = made_up_inputs(split.train, preprocessing, _MADE_UP_WORDS)
        others["made-up words"] = stacked(network.run(values).logits for values in made_up)

    active = [bundle.words.index(word) for word in bundle.active]
    thresholds = _tempered(Thresholds(no_word_offset=offset), spoken, said, active)
    tradeoff = Tradeoff.from_logits(thresholds, active, spoken, said, others)
    threshold = choose_threshold(tradeoff, false_accepts)
    record = {"asked": false_accepts, "cross_validated": bool(crossed)}
    return replace(
        bundle,
        thresholds=replace(thresholds, confidence=threshold),
        training=bundle.training | {"rejection": record | tradeoff.rates_at(threshold)},
    )


def choose_threshold(tradeoff: Tradeoff, false_accepts: float) -> float:
    """The lowest at which no kind passes too often.

    It stops short of one that misses half of the words that the lowest reads. A bundle so quiet
    would be of no use, and `explain` then says that the rate is not met.
    """
    most_missed = (1 + tradeoff.missed(_LEAST_THRESHOLD).share) / 2
    chosen = _LEAST_THRESHOLD
    for threshold in (each for each in THRESHOLDS if _LEAST_THRESHOLD <= each < 1):
        if tradeoff.missed(threshold).share > most_missed:
            break
        chosen = threshold
        if all(rate.share <= false_accepts for rate in tradeoff.accepted(threshold).values()):
            break
    return chosen


def _tempered(given: Thresholds, spoken: Floats, said: Ints, active: Sequence[int]) -> Thresholds:
    def loss(temperature: float) -> float:
        shares = replace(given, temperature=temperature).confidences(spoken, active)
        return float(-np.log(shares[np.arange(len(said)), said] + 1e-9).mean())

    best = minimize_scalar(loss, bounds=_TEMPERATURES).x if len(said) else 1
    return replace(given, temperature=round(float(best), 2))


def explain(bundle: Bundle) -> str:
    """The threshold and what to expect of it, for the terminal."""
    thresholds, record = bundle.thresholds, bundle.training.get("rejection")
    percent = f"{thresholds.confidence:.0%}"
    if not record:
        return f"The threshold is {percent}, as given. Its false accepts have not been measured."
    rates = {kind: Proportion.from_json(rate) for kind, rate in record["false_accepts"].items()}
    missed = Proportion.from_json(record["misses"])
    lines = [f"The threshold is {percent}, set for {100 * record['asked']:g}% of false accepts."]
    lines += [f"  false accepts, of {kind}: {rate}" for kind, rate in rates.items()]
    if missed.count:
        basis = "cross-validated on shorter runs" if record["cross_validated"] else "in validation"
        lines.append(f"  own words missed, {basis}: {missed}")
    else:
        lines.append("  Misses are not known: no word has a take to spare. Record more takes.")
    if any(rate.share > record["asked"] for rate in rates.values()):
        lines.append(
            "That rate is NOT met, since most of its own words would be missed. Record more takes, "
            "choose words that look less alike, or add an _ignore folder."
        )
    return "\n".join(lines)
