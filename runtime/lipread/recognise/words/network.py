"""Run a bundle's word network."""

from functools import cached_property
from typing import NamedTuple

from lipread.common.arrays import Floats
from lipread.common.errors import LipreadError
from lipread.common.tflite import Graph
from lipread.recognise.words.bundle import Bundle
from lipread.recognise.words.chain import ChainNetwork, Places
from lipread.segment.utterance import Utterance


class Outputs(NamedTuple):
    logits: Floats
    """One for each of the bundle's words, then one for "no word"."""
    sequence: Floats
    """The LSTM's output, a row for each key frame."""
    features: Floats
    """MobileNet's output, a row for each key frame."""


class WordNetwork:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        damaged = LipreadError(
            f"the network in {bundle.folder} does not load or does not match its model.json; "
            "run `lipread-train convert` on the bundle"
        )
        try:
            self._graph = Graph(bundle.network)
        except (ValueError, RuntimeError) as error:
            raise damaged from error
        if (self._graph.input_shape, self._graph.output_shapes.get("logits")) != (
            bundle.preprocessing.input_shape,
            (1, len(bundle.words) + 1),
        ):
            raise damaged

    @cached_property
    def chain(self) -> ChainNetwork | None:
        """Loaded on use, since a reader with a profile may never need it."""
        if not (chain := self.bundle.chain):
            return None
        try:
            return ChainNetwork(chain.network, chain.places)
        except (ValueError, RuntimeError, KeyError) as error:
            raise LipreadError(
                f"the chain network in {self.bundle.folder} does not match its model.json; "
                "copy the whole folder again"
            ) from error

    def fits(self, utterance: Utterance, places: Places | None = None) -> Floats:
        """For each word, by the chain network. `places` are those of a run that holds it."""
        assert self.chain
        places = places or self.chain.of_word(utterance)
        return places.fits(utterance.start_s, utterance.end_s)

    def __call__(self, utterance: Utterance) -> Outputs:
        return self.run(self.bundle.preprocessing.network_input(utterance))

    def run(self, network_input: Floats) -> Outputs:
        outputs = self._graph(network_input)
        return Outputs(*(outputs[name][0] for name in Outputs._fields))
