"""How reliable each taught word is, judged by reading each take against all the others."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from lipread.common.arrays import Floats
from lipread.recognise.doubts import resembled
from lipread.recognise.taught.decision import LEAST_CONFIDENCE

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
    odd: tuple[tuple[int, str], ...] = ()
    """Those that look far more like another word, each with that word."""


@dataclass(frozen=True)
class Check:
    words: tuple[WordCheck, ...]
    alike: tuple[tuple[str, str], ...]
    """The pairs of words that get confused, worst first."""
    ignored: int
    """How many examples there are of what to ignore."""

    @classmethod
    def from_confidences(
        cls,
        words: Sequence[str | None],
        labels: Sequence[int],
        held_out: Sequence[Floats],
        later: Sequence[Floats],
    ) -> "Check":
        """`words` names the labels. Each take has a label, and its confidences when left out.

        Takes of one lesson are more alike than later words will be, and `later` allows for that.
        """
        rows, later_rows, of_label = np.array(held_out), np.array(later), np.array(labels)
        named = {label: word for label, word in enumerate(words) if word is not None}
        checks = (
            dataclasses.replace(
                _check_word(word, later_rows[of_label == at, at]),
                odd=_odd_takes(word, words, rows[of_label == at]),
            )
            for at, word in named.items()
        )
        leaks = [
            (-leak, *sorted([word, named[other]]))
            for label, word in named.items()
            for other, leak in enumerate(rows[of_label == label].mean(axis=0))
            if leak >= _ALIKE_CONFIDENCE and other != label and other in named
        ]
        alike = dict.fromkeys((one, other) for _, one, other in sorted(leaks))
        return cls(tuple(checks), tuple(alike), len(words) - len(named))

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "Check":
        words = (
            WordCheck(
                **word | {"missed": tuple(word["missed"]), "odd": tuple(map(tuple, word["odd"]))}
            )
            for word in value["words"]
        )
        return cls(tuple(words), tuple(map(tuple, value["alike"])), value["ignored"])

    def to_json(self) -> dict[str, Any]:
        return dataclasses.asdict(self)


def _check_word(word: str, own_confidences: Floats) -> WordCheck:
    takes = len(own_confidences)
    if takes == 1:
        return WordCheck(word, 1, 0, "unchecked", ())
    missed = tuple(n for n, own in enumerate(own_confidences, 1) if own < LEAST_CONFIDENCE)
    right = takes - len(missed)
    if right / takes >= _RELIABLE_SHARE:
        return WordCheck(word, takes, right, "reliable", missed)
    fair = right / takes >= _FAIR_SHARE
    return WordCheck(word, takes, right, "fair" if fair else "unreliable", missed)


def _odd_takes(word: str, words: Sequence[str | None], rows: Floats) -> tuple[tuple[int, str], ...]:
    others = (resembled(dict(zip(words, row, strict=True)), word) for row in rows)
    return tuple((number, other) for number, other in enumerate(others, 1) if other)
