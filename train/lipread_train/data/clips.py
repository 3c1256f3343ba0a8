"""What a data set is made of."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


@dataclass(frozen=True)
class Clip:
    """One word or phrase in a recording. Without bounds it is the whole, less its rest."""

    path: Path
    word: str
    speaker: str = ""
    start_s: float | None = None
    end_s: float | None = None
    in_sentence: bool = False
    """Whether the recording's other clips label everything else that is said in it."""


class Skipped(NamedTuple):
    path: Path
    cause: str


@dataclass(frozen=True)
class Listing:
    """The clips that a data set names, and the entries in it that name none."""

    clips: list[Clip] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
