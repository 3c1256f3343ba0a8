"""What a data set is made of."""

from dataclasses import dataclass
from pathlib import Path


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
