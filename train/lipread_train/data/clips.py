"""What a data set is made of."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from lipread.common.words import word_key
from lipread.profiles.names import IGNORE_FOLDER

NO_WORD = ""
"""The word of a negative: speech or movement that should get no answer."""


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

    @property
    def label(self) -> str:
        return self.word or IGNORE_FOLDER

    @property
    def name(self) -> str:
        """Enough to find the clip by, and nothing of the folders above its data set."""
        folders = self.path.parent.parts[-2:]
        labels = {word_key(self.speaker), word_key(self.label)}
        own = [folder for folder in folders if word_key(unquote(folder)) in labels]
        start = "" if self.start_s is None else f" at {self.start_s:.2f} s"
        return "/".join([*own, self.path.name]) + start


class Skipped(NamedTuple):
    path: Path
    cause: str


@dataclass(frozen=True)
class Listing:
    """The clips that a data set names, and the entries in it that name none."""

    clips: list[Clip] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
