"""How reliable each taught word is, judged by reading each take against all the others."""

import dataclasses
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from lipread.reading import Reading

_RELIABLE_SHARE = 0.8
_FAIR_SHARE = 0.6
_ALIKE_CONFIDENCE = 0.15
"""Two words look alike if a take of one gives the other this much confidence, on average."""


@dataclass(frozen=True)
class WordCheck:
    word: str
    takes: int
    right: int
    verdict: Literal["reliable", "fair", "unreliable", "unchecked"]
    """A word with a single take cannot be checked."""
    missed: tuple[int, ...]
    """The takes that were not read as this word, counted from 1, oldest first."""


@dataclass(frozen=True)
class Check:
    words: tuple[WordCheck, ...]
    alike: tuple[tuple[str, str], ...]
    """The pairs of words that get confused, worst first."""
    ignored: int
    """How many examples there are of what to ignore."""

    @classmethod
    def from_readings(
        cls, takes: Mapping[str, str | None], readings: Mapping[str, Reading]
    ) -> "Check":
        """`takes` gives each take's word, and `readings` what it is read as when left out."""
        by_word: dict[str, list[Reading]] = {}
        for take, word in takes.items():
            if word is not None:
                by_word.setdefault(word, []).append(readings[take])
        words = tuple(_check_word(word, its) for word, its in by_word.items())
        return cls(words, _alike(by_word), list(takes.values()).count(None))

    def to_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


def _check_word(word: str, readings: list[Reading]) -> WordCheck:
    takes = len(readings)
    if takes == 1:
        return WordCheck(word, 1, 0, "unchecked", ())
    missed = tuple(number for number, read in enumerate(readings, 1) if read.word != word)
    right = takes - len(missed)
    if right / takes >= _RELIABLE_SHARE:
        return WordCheck(word, takes, right, "reliable", missed)
    fair = right / takes >= _FAIR_SHARE
    return WordCheck(word, takes, right, "fair" if fair else "unreliable", missed)


def _alike(by_word: Mapping[str, list[Reading]]) -> tuple[tuple[str, str], ...]:
    leaked: Counter[tuple[str, str]] = Counter()
    for word, readings in by_word.items():
        for candidate in (candidate for reading in readings for candidate in reading.candidates):
            if candidate.word != word:
                leaked[word, candidate.word] += candidate.confidence / len(readings)  # type: ignore[assignment]
    alike = (pair for pair, share in leaked.most_common() if share >= _ALIKE_CONFIDENCE)
    return tuple(dict.fromkeys((min(pair), max(pair)) for pair in alike))
