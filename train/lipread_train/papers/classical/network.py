"""Stage six: scaling, and the sigmoid network that spells each word as a binary code."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from lipread.common.arrays import Floats, Ints
from lipread.recognise.reading import Candidate, Reading
from lipread_train.papers.classical import mended

_HIDDEN_UNITS = (50, 50)


@dataclass(frozen=True)
class Settings:
    lip_size: bool = False
    """Lip height and width as two more inputs."""
    epochs: int = 300
    weight_decay: float = 0.1
    seed: int = 0
    mended: bool = False
    """The inputs of `mended.courses`, and an output for each word."""

    def __post_init__(self) -> None:
        if self.epochs < 1 or not 0 <= self.weight_decay < np.inf or self.seed < 0:
            raise ValueError("epochs starts at 1, and weight_decay and seed at 0")
        if self.mended and self.lip_size:
            raise ValueError("the mended reader has no lip_size")


def word_codes(count: int, *, one_each: bool = False) -> Ints:
    """A row of bits for each word, counting from 1: of five vowels, A is 001 and U is 101.

    Such a bit lumps together words that look nothing alike, which `one_each` avoids.
    """
    if one_each:
        return np.eye(count, dtype=int)
    places = np.arange(count.bit_length())[::-1]
    codes: Ints = np.arange(1, count + 1)[:, np.newaxis] >> places & 1
    return codes


@dataclass(frozen=True)
class CodeNetwork:
    words: Sequence[str]
    lows: Floats
    highs: Floats
    """Each input's range in training, which is scaled to run from -1 to 1."""
    weights: Sequence[Floats]
    biases: Sequence[Floats]
    one_each: bool = False

    @classmethod
    def from_examples(
        cls, features: Floats, said: Sequence[str], settings: Settings
    ) -> "CodeNetwork":
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        words = sorted(set(said))
        lows, highs = features.min(axis=0), features.max(axis=0)
        if settings.mended:
            lows, highs = np.full_like(lows, -mended.RANGE), np.full_like(highs, mended.RANGE)
        codes = word_codes(len(words), one_each=settings.mended)[
            [words.index(word) for word in said]
        ]
        # Given several bits for each example, this ends in a sigmoid for each.
        network = MLPClassifier(
            _HIDDEN_UNITS,
            "logistic",
            solver="lbfgs",
            alpha=settings.weight_decay,
            max_iter=settings.epochs,
            random_state=settings.seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit(scaled(features, lows, highs), codes)
        return cls(words, lows, highs, network.coefs_, network.intercepts_, settings.mended)

    @property
    def codes(self) -> Ints:
        return word_codes(len(self.words), one_each=self.one_each)

    @property
    def parameters(self) -> int:
        return sum(values.size for values in (*self.weights, *self.biases))

    def bits(self, features: Floats) -> Floats:
        values = scaled(features, self.lows, self.highs)
        for weights, biases in zip(self.weights, self.biases, strict=True):
            values = expit(values @ weights + biases)
        return values

    def read(self, features: Floats, start_s: float, end_s: float) -> Reading:
        """The word is None when the rounded bits spell a code that no word has."""
        bits, codes = self.bits(features), self.codes
        chances = np.where(codes, bits, 1 - bits).prod(axis=1)
        order = np.argsort(-chances, kind="stable")
        candidates = tuple(Candidate(self.words[index], float(chances[index])) for index in order)
        word = candidates[0].word if np.array_equal(bits > 0.5, codes[order[0]]) else None
        return Reading(word, candidates[0].confidence, start_s, end_s, candidates)


def scaled(features: Floats, lows: Floats, highs: Floats) -> Floats:
    values: Floats = np.clip(2 * (features - lows) / np.maximum(highs - lows, 1e-9) - 1, -1, 1)
    return values
