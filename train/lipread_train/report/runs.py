"""Run each form of a bundle's network over the test clips."""

import dataclasses
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from lipread.common.arrays import Floats, Ints
from lipread.recognise.words.bundle import Bundle
from lipread.recognise.words.network import Outputs, WordNetwork
from lipread_convert.backend import keras
from lipread_convert.debugger import decibels
from lipread_train.data.samples import Sample

Name = TypeVar("Name")
Network = Callable[[Floats], Outputs]

_CLIPS_AT_ONCE = 64


@dataclass(frozen=True)
class Run:
    logits: Floats
    """A row for each clip."""
    latency_ms: float

    @property
    def answers(self) -> Ints:
        """The index of each clip's top word. "No word" is no candidate."""
        answers: Ints = self.logits[:, :-1].argmax(axis=1)
        return answers


def keras_network(model: keras.Model) -> Network:
    def run(network_input: Floats) -> Outputs:
        outputs = model.predict_on_batch(network_input[np.newaxis])
        return Outputs(*(outputs[name][0] for name in Outputs._fields))

    return run


def tflite_network(bundle: Bundle, content: bytes) -> Network:
    """The runtime's own network class, with `content` in place of the bundle's file."""
    return WordNetwork(dataclasses.replace(bundle, network=content)).run


def run_networks(
    networks: Mapping[Name, Network], bundle: Bundle, samples: Sequence[Sample]
) -> dict[Name, Run]:
    """Each takes a few clips in a row, so that it is timed warm and memory stays flat."""
    logits: dict[Name, list[Floats]] = {name: [] for name in networks}
    seconds: dict[Name, list[float]] = {name: [] for name in networks}
    firsts = range(0, len(samples), _CLIPS_AT_ONCE)
    for first in tqdm(firsts, "Reading the test clips", leave=False, disable=None):
        part = samples[first : first + _CLIPS_AT_ONCE]
        inputs = [bundle.preprocessing.network_input(sample.utterance()) for sample in part]
        for name, network in networks.items():
            network(inputs[0])
            for network_input in inputs:
                started = time.perf_counter()
                logits[name].append(network(network_input).logits)
                seconds[name].append(time.perf_counter() - started)
    return {
        name: Run(np.stack(logits[name]), 1000 * float(np.median(seconds[name])))
        for name in networks
    }


def snr_db(exact: Floats, approximate: Floats) -> float:
    return decibels(float(np.square(exact).sum()), float(np.square(approximate - exact).sum()))
