from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.recognise.words.bundle import Bundle
from lipread_train.tradeoff import Tradeoff
from lipread_train.training.calibration import choose_threshold, explain
from lipread_train.training.crossval import deal_takes
from tests.train.training.test_splits import takes

SURE = np.full(20, 0.995)


@given(st.integers(0, 99), st.floats(0.02, 0.4))
def test_the_threshold_is_the_lowest_at_which_no_kind_passes_too_often(seed, rate):
    random = np.random.default_rng(seed)
    tradeoff = Tradeoff(SURE, {"a": random.uniform(0, 0.7, 200), "b": random.uniform(0.4, 0.9, 50)})
    threshold = choose_threshold(tradeoff, rate)

    def worst(at):
        return max(each.share for each in tradeoff.accepted(at).values())

    assert worst(threshold) <= rate < worst(round(threshold - 0.01, 2))


def test_easy_negatives_do_not_lower_it_below_a_half():
    assert choose_threshold(Tradeoff(SURE, {"a": np.zeros(9)}), 0.05) == 0.5


def explained(tradeoff):
    threshold, bundle = choose_threshold(tradeoff, 0.05), Bundle.from_folder()
    record = {"asked": 0.05, "cross_validated": False} | tradeoff.rates_at(threshold)
    thresholds = replace(bundle.thresholds, confidence=threshold)
    return explain(replace(bundle, thresholds=thresholds, training={"rejection": record}))


def test_a_rate_that_would_mute_the_bundle_is_not_met_and_that_is_said():
    alike = np.linspace(0.5, 0.9, 100)
    tradeoff = Tradeoff(alike, {"negatives": alike})
    assert choose_threshold(tradeoff, 0.05) == pytest.approx(0.7, abs=0.011)
    assert "NOT met" in explained(tradeoff)


def test_what_was_not_measured_is_said():
    assert "Misses are not known" in explained(Tradeoff(np.zeros(0), {"a": np.zeros(9)}))
    assert "not been measured" in explain(replace(Bundle.from_folder(), training={}))


@given(st.integers(1, 7))
def test_each_take_is_held_out_once_and_no_fold_loses_a_word(count):
    samples = takes(1, 3, count)
    folds = deal_takes(samples)
    held_out = sorted(sample.digest for fold in folds for sample in fold)
    assert held_out == (sorted(sample.digest for sample in samples) if count > 1 else [])
    for fold in folds:
        assert len({sample.clip.word for sample in samples if sample not in fold}) == 3
