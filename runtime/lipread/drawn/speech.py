"""How the drawn mouth moves for each word."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lipread.common.arrays import Floats


class Shape(NamedTuple):
    """Each from 0 at rest to about 1. `spread` goes down to -1, for rounded lips."""

    jaw: float = 0.0
    spread: float = 0.0
    gap: float = 0.0
    teeth: float = 0.0
    tongue: float = 0.0
    press: float = 0.0


class Span(NamedTuple):
    word: str
    start_s: float
    end_s: float


_VOWELS = {
    "a": Shape(1.0, 0.1, 1.0, 0.4),
    "e": Shape(0.6, 0.5, 0.65, 0.6),
    "i": Shape(0.25, 1.0, 0.4, 0.9),
    "o": Shape(0.7, -0.7, 0.75, 0.1),
    "u": Shape(0.2, -1.0, 0.3),
}
_CONSONANTS = {
    "m": Shape(0.05, 0.1, 0.0, press=1.0),
    "f": Shape(0.1, 0.25, 0.14, 1.0, press=0.8),
    "s": Shape(0.05, 0.6, 0.3, 1.0),
    "j": Shape(0.1, -0.5, 0.42, 1.0),
    "t": Shape(0.25, 0.25, 0.32, 0.7, 0.3),
    "l": Shape(0.35, 0.15, 0.42, 0.6, 1.0),
    "r": Shape(0.2, -0.55, 0.25, 0.4),
    "k": Shape(0.45, 0.2, 0.45, 0.4),
    "w": Shape(0.1, -1.0, 0.12),
}
_SHAPES = _VOWELS | _CONSONANTS
_DIGIT_SHAPES = {
    "zero": "sirou",
    "one": "wat",
    "two": "tuu",
    "three": "lrii",
    "four": "foo",
    "five": "faif",
    "six": "siks",
    "seven": "sefet",
    "eight": "eit",
    "nine": "tait",
}
DIGITS = tuple(_DIGIT_SHAPES)

_VOWEL_S, _CONSONANT_S, _EDGE_S = 0.15, 0.11, 0.12
_MOST_SYLLABLES = 6


@dataclass(frozen=True)
class Speech:
    """Words with rest before, between and after them."""

    spans: tuple[Span, ...]
    times_s: Floats
    shapes: Floats
    """The shape that the mouth passes through at each of `times_s`."""

    @classmethod
    def from_words(
        cls, words: Sequence[str], rest_s: float, pace: float, random: np.random.Generator
    ) -> "Speech":
        spans, times_s, shapes = [], [0.0, rest_s], [np.zeros(len(Shape()))] * 2
        for word in words:
            start_s, edge_s = times_s[-1], _EDGE_S / pace
            word_pace, vigour = pace * random.uniform(0.9, 1.1), random.uniform(0.88, 1.08)
            for index, letter in enumerate(_letters(word)):
                step_s = (_VOWEL_S if letter in _VOWELS else _CONSONANT_S) / word_pace
                times_s.append(
                    times_s[-1] + (step_s * random.uniform(0.88, 1.12) if index else edge_s)
                )
                shapes.append(vigour * random.normal(1, 0.05, len(Shape())) * _SHAPES[letter])
            end_s = times_s[-1] + edge_s
            spans.append(Span(word, start_s, end_s))
            times_s += [end_s, end_s + rest_s]
            shapes += shapes[:2]
        return cls(tuple(spans), np.array(times_s), np.array(shapes))

    def shape_at(self, time_s: float) -> Shape:
        before, share = divmod(np.interp(time_s, self.times_s, np.arange(len(self.times_s))), 1)
        first, second = self.shapes[int(before)], self.shapes[int(before) + (share > 0)]
        # Muscles start and stop gradually.
        return Shape(*(first + (second - first) * share**2 * (3 - 2 * share)).tolist())


def _letters(word: str) -> str:
    """Any word but a digit gets made-up syllables, so that it can be in any script."""
    if word in _DIGIT_SHAPES:
        return _DIGIT_SHAPES[word]
    random = np.random.default_rng(zlib.crc32(word.encode(errors="replace")))
    count = min(_MOST_SYLLABLES, 2 + len(word) // 6)
    syllables = (
        random.choice(list(_CONSONANTS)) + random.choice(list(_VOWELS)) for _ in range(count)
    )
    return "".join(syllables) + str(random.choice(list(_CONSONANTS)))
