"""A CSV file that lists clips: file, word, and optionally speaker, start and end."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lipread.common.errors import LipreadError
from lipread.recognise.vocabulary import tidy_word
from lipread.segment.clip import Timing
from lipread_train.data.clips import Clip, Listing, Skipped

SUFFIXES = (".csv", ".tsv")
_DELIMITERS = ",;\t"
_NEEDED = {"file", "word"}
_TIME = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{0,6}[.,]\d+|\d{1,6})")
_MOST_LINES_TO_HEADER = 10


class _Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


def is_manifest(path: Path) -> bool:
    """Looks at the header alone, so that a manifest with a fault in it is not taken for a stray."""
    with path.open("rb") as file:
        # Without its nulls, UTF-16 is noticed too, and then refused by name.
        start = file.read(4096).replace(b"\0", b"").decode("ascii", "ignore")
    return _find_header(start) is not None


def read_manifest(path: Path) -> Listing:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeError as error:
        raise LipreadError(f"{path} is not UTF-8 text; save it as 'CSV UTF-8'") from error
    if not (header := _find_header(text)):
        raise LipreadError(
            f"{path} needs a line that names the columns: file, word, "
            "and optionally speaker, start and end"
        )
    listing = Listing()
    rows = csv.reader(io.StringIO(text), delimiter=header.delimiter, skipinitialspace=True)
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            if rows.line_num <= header.line or not any(cells):
                continue
            try:
                if any(cells[len(header.names) :]):
                    raise LipreadError("more cells than columns; put quotes around a comma")
                listing.clips.append(
                    _clip(path.parent, dict(zip(header.names, cells, strict=False)))
                )
            except LipreadError as error:
                listing.skipped.append(Skipped(path, f"line {rows.line_num}: {error}"))
    except csv.Error as error:
        raise LipreadError(f"{path} is not a CSV file: {error}") from error
    return listing


def _find_header(text: str) -> _Header | None:
    """People put a title above it, and spreadsheets in many countries write semicolons."""
    lines = text.lower().splitlines()[:_MOST_LINES_TO_HEADER]
    for (number, line), delimiter in itertools.product(enumerate(lines, start=1), _DELIMITERS):
        names = [
            cell.partition("(")[0].strip().strip('"').strip() for cell in line.split(delimiter)
        ]
        if set(names) >= _NEEDED:
            return _Header(number, delimiter, names)
    return None


def _clip(folder: Path, cells: Mapping[str, str]) -> Clip:
    for name in sorted(_NEEDED):
        if not cells.get(name):
            raise LipreadError(f"the {name} is missing")
    if "\0" in cells["file"]:
        raise LipreadError("the file's name has a null character")
    bounds = Timing(_seconds(cells.get("start")), _seconds(cells.get("end")))
    return Clip(
        folder / cells["file"].replace("\\", "/"),
        tidy_word(cells["word"]),
        tidy_word(cells.get("speaker", "")),
        bounds.start_s,
        bounds.end_s,
    )


def _seconds(cell: str | None) -> float | None:
    if not cell:
        return None
    if not (time := _TIME.fullmatch(unicodedata.normalize("NFKC", cell))):
        raise LipreadError(f"{cell!r} is not a time; write seconds, as in 1.5, or 2:01.5")
    hours, minutes, seconds = time.groups("0")
    return 3600 * int(hours) + 60 * int(minutes) + float(seconds.replace(",", "."))
