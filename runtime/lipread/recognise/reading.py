"""What the reader makes of one utterance."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Candidate:
    word: str
    confidence: float


@dataclass(frozen=True)
class Reading:
    """`word` is None when the reader is unsure; `candidates` still ranks the active words.

    `start` and `end` are seconds into the video. They are None, and there are no candidates,
    when the mouth never moved.
    """

    word: str | None = None
    confidence: float = 0.0
    start: float | None = None
    end: float | None = None
    candidates: tuple[Candidate, ...] = ()
    number: str | None = None
    """The digits that were confirmed for a word with the role "number"."""

    def __str__(self) -> str:
        if self.word is not None:
            return f"{self.word} ({self.confidence:.0%})"
        if not self.candidates:
            return "unknown (the mouth did not move)"
        return f"unknown (nearest: {self.candidates[0].word}, {self.confidence:.0%})"

    def to_json(self) -> dict[str, Any]:
        return {
            "word": self.word,
            "confidence": round(self.confidence, 4),
            "start": None if self.start is None else round(self.start, 3),
            "end": None if self.end is None else round(self.end, 3),
            "candidates": [
                {"word": candidate.word, "confidence": round(candidate.confidence, 4)}
                for candidate in self.candidates
            ],
        } | ({"number": self.number} if self.number else {})
