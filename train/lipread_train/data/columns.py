"""What a manifest's header says. A column is never passed over if it may have been meant."""

import csv
import difflib
import itertools
import re
from dataclasses import dataclass

from lipread.common.errors import LipreadError

_NAMES = {
    "file": ("file", "filename", "filepath", "path", "video", "clip", "recording"),
    "word": ("word", "phrase", "label", "text"),
    "speaker": ("speaker", "person", "talker", "subject", "participant"),
    "start": ("start", "begin", "onset", "from"),
    "end": ("end", "stop", "finish", "to"),
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names}
_FILLERS = {"name", "id", "time", "timestamp", "in", "at", "mm", "ss", "hh", "m", "h"}
_UNITS_S = dict.fromkeys(("s", "sec", "secs", "seconds"), 1.0) | {"ms": 1e-3, "milliseconds": 1e-3}
_DELIMITERS = ",;\t"
_MOST_LINES_TO_HEADER = 10


@dataclass(frozen=True)
class Header:
    line: int
    delimiter: str
    titles: list[str]

    @classmethod
    def find(cls, text: str) -> "Header | None":
        """People put a title above it, and spreadsheets in many countries write semicolons."""
        lines = enumerate(text.replace("\r", "\n").split("\n")[:_MOST_LINES_TO_HEADER], start=1)
        for (number, line), delimiter in itertools.product(lines, _DELIMITERS):
            titles = next(csv.reader([line[:4096]], delimiter=delimiter, skipinitialspace=True))
            if {"file", "word"} <= set(map(_role, titles)):
                return cls(number, delimiter, [title.strip() for title in titles])
        return None

    def columns(self) -> dict[str, int]:
        """Where each of file, word, speaker, start and end stands, as far as it is there."""
        columns = {}
        for role in _NAMES:
            claims = [index for index, title in enumerate(self.titles) if _role(title) == role]
            claims = [index for index in claims if _words(self.titles[index]) == [role]] or claims
            if len(claims) > 1:
                raise self.fault(self.line, claims[1], f"a second column for the {role}")
            if claims:
                columns[role] = claims[0]
        for index, title in enumerate(self.titles):
            if index not in columns.values() and (roles := _hinted(title) - set(columns)):
                advice = f"name it '{min(roles)}'" + (", in seconds" * (min(roles) != "speaker"))
                raise self.fault(self.line, index, f"if this is the {min(roles)}, {advice}")
        return columns

    def unit_s(self, column: int) -> float:
        return min(_UNITS_S.get(word, 1.0) for word in _words(self.titles[column]))

    def fault(self, line: int, column: int, cause: str) -> LipreadError:
        title = self.titles[column] if column < len(self.titles) else ""
        return LipreadError(f"line {line}, column {column + 1}{title and f' ({title})'}: {cause}")


def _words(title: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title).lower())


def _role(title: str) -> str | None:
    """`Start time (s)`, `start_time` and `Video file` have one; `Start frame` has none."""
    words = [word for word in _words(title) if word not in _FILLERS and word not in _UNITS_S]
    roles = {_ROLES.get(word.removesuffix("time").removesuffix("name")) for word in words}
    return roles.pop() if len(roles) == 1 else None


def _hinted(title: str) -> set[str]:
    """The roles that a title mentions or misspells."""
    roles = ("speaker", "start", "end")
    words = _words(title)
    return {role for word in words for role in difflib.get_close_matches(word, roles, 1, 0.8)}
