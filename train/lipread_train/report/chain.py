"""The chain network in float against int8, at its job: reading words with the word network."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lipread.recognise.recogniser import ModelRecogniser
from lipread.recognise.words.bundle import Bundle
from lipread.recognise.words.network import WordNetwork
from lipread_train.chain.training import in_float
from lipread_train.data.samples import Sample
from lipread_train.report.cost import network_cost
from lipread_train.report.verdict import Difference, judge
from lipread_train.statistics import Proportion


def compare_chains(bundle: Bundle, test: Sequence[Sample], max_drop: float) -> dict[str, Any]:
    """The word network is in int8 both times. Words that are not active should get no answer."""
    chain = bundle.chain
    assert chain
    utterances = [sample.utterance() for sample in test]
    said = np.array([sample.clip.word for sample in test])
    is_active = np.isin(said, bundle.active)
    right, rates = {}, {}
    for form, content in (("float32", in_float(bundle)), ("int8", chain.network)):
        network = WordNetwork(replace(bundle, chain=replace(chain, network=content)))
        every, active = ModelRecogniser(network, bundle.words), ModelRecogniser(network)
        right[form] = said == [every.read(each).candidates[0].word for each in utterances]
        answers = np.array([active.read(each).word or "" for each in utterances])
        outcomes = {
            "accuracy": right[form],
            "misses": (answers != said)[is_active],
            "false_accepts": (answers != "")[~is_active],
        }
        rates[form] = {
            key: Proportion.from_outcomes(own).to_json() for key, own in outcomes.items()
        }
    return {
        "network_sha256": hashlib.sha256(chain.network).hexdigest(),
        "verdict": judge(Difference.from_outcomes(*right.values()), max_drop),
        "rates": rates,
        "cost": network_cost(chain.network),
    }
