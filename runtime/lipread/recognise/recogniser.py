"""From an utterance to a reading. A recogniser never changes, so any thread may use it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np

from lipread.common.arrays import Floats, Image
from lipread.common.errors import WrongCallError
from lipread.recognise.chain.model import ModelChain
from lipread.recognise.chain.reader import ChainReader, Unsplit
from lipread.recognise.reading import Reading
from lipread.recognise.taught.decision import LEAST_CONFIDENCE
from lipread.recognise.vocabulary import choose_words, rank
from lipread.recognise.words.chain import Places
from lipread.recognise.words.network import WordNetwork
from lipread.segment.utterance import Utterance

if TYPE_CHECKING:
    from lipread.recognise.taught.matcher import Matcher
    from lipread.recognise.taught.owner import Owner


class Recogniser(Protocol):
    @property
    def words(self) -> tuple[str, ...]:
        """The active vocabulary."""

    @property
    def knows_phrases(self) -> bool:
        """Whether what is unknown may be the first part of something that it knows."""

    @property
    def chain(self) -> ChainReader:
        """Reads its words in a row."""

    def read(self, utterance: Utterance) -> Reading: ...

    def owner_likeness(self, crop: Image) -> float | None:
        """How like the mouth that taught the words this one looks. None if nobody did."""


class ModelRecogniser:
    """The words that the network was trained on."""

    knows_phrases = False

    def __init__(
        self,
        network: WordNetwork,
        words: Sequence[str] | None = None,
        threshold: float | None = None,
    ) -> None:
        bundle = network.bundle
        self._thresholds = (bundle.chain or bundle).thresholds
        self.threshold = self._thresholds.confidence if threshold is None else threshold
        self._network = network
        self.words = bundle.active if words is None else choose_words(words, bundle.words)
        self._indices = [bundle.words.index(word) for word in self.words]

    @cached_property
    def chain(self) -> ChainReader:
        if not self._network.chain:
            return Unsplit(self.read)
        return ModelChain(self._network.chain, self._indices, self)

    def confidences(self, utterance: Utterance, places: Places | None = None) -> Floats:
        """For each active word. `places` are those of the run that the utterance is a part of."""
        network = self._network
        logits = network(utterance).logits
        if chain := network.bundle.chain:
            logits = chain.say.on(logits, network.fits(utterance, places))
        return self._thresholds.confidences(logits, self._indices)

    def read(self, utterance: Utterance) -> Reading:
        return rank(utterance, self.words, self.confidences(utterance), self.threshold)

    def owner_likeness(self, crop: Image) -> None:
        return None


@dataclass(frozen=True)
class TaughtRecogniser:
    """The words of a profile, as its takes stood at one moment."""

    matcher: Matcher | None
    """None while there are no takes."""
    labels: tuple[str | None, ...]
    """The word of each of the matcher's labels. Each example to ignore has a label to itself."""
    wanted: tuple[str, ...] | None = None
    threshold: float = LEAST_CONFIDENCE
    owner: Owner | None = None

    @property
    def words(self) -> tuple[str, ...]:
        named = self.labels if self.wanted is None else self.wanted
        return tuple(word for word in named if word is not None and word in self.labels)

    @property
    def knows_phrases(self) -> bool:
        return self.matcher is not None

    @cached_property
    def chain(self) -> ChainReader:
        from lipread.recognise.chain.taught import TaughtChain

        return (
            TaughtChain(self.matcher, self) if self.matcher and self.words else Unsplit(self.read)
        )

    def only(self, wanted: Sequence[str] | None) -> TaughtRecogniser:
        """The others keep their share, so that saying one gives "unknown" and no other word."""
        return replace(self, wanted=None if wanted is None else tuple(wanted))

    def at(self, threshold: float | None) -> TaughtRecogniser:
        """With another threshold, if one is given."""
        return self if threshold is None else replace(self, threshold=threshold)

    def confidences(self, utterance: Utterance) -> dict[str | None, float]:
        """For each taught word, active or not, and under None for all that is to be ignored."""
        shares: dict[str | None, float] = {}
        if self.matcher:
            for word, share in zip(self.labels, self.matcher.confidences(utterance), strict=True):
                shares[word] = shares.get(word, 0.0) + float(share)
        return shares

    def read(self, utterance: Utterance) -> Reading:
        if not (words := self.words):
            return Reading(start=utterance.start_s, end=utterance.end_s)
        shares = self.confidences(utterance)
        return rank(utterance, words, np.array([shares[word] for word in words]), self.threshold)

    def owner_likeness(self, crop: Image) -> float | None:
        return self.owner.likeness(crop) if self.owner else None


def check_chains(recogniser: Recogniser) -> None:
    if recogniser.words and isinstance(recogniser.chain, Unsplit):
        raise WrongCallError(
            "this bundle reads one word at a time; for your own words in a row, "
            "teach them to a profile"
        )


NO_WORDS = TaughtRecogniser(None, ())
