"""A CSV file that lists clips: file, word, and optionally speaker, start and end."""

import csv
import io
import re
from collections.abc import Mapping
from pathlib import Path

from lipread.clip import Timing
from lipread.errors import LipreadError
from lipread.words.vocabulary import tidy_word
from lipread_train.data.clips import Clip, Listing, Skipped

SUFFIXES = (".csv", ".tsv")
_DELIMITERS = ",;\t"
_NEEDED = {"file", "word"}
_TIME = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{0,6}[.,]\d+|\d{1,6})")


def is_manifest(path: Path) -> bool:
    """Looks at the header alone, so that a manifest with a fault in it is not taken for a stray."""
    with path.open("rb") as file:
        header = file.readline(4096).replace(b"\0", b"").lower()
    return set(re.findall(r"\w+", header.decode("ascii", "ignore"))) >= _NEEDED


def read_manifest(path: Path) -> Listing:
    listing = Listing()
    try:
        rows = _rows(path)
        for row in rows:
            cells = {name: cell.strip() for name, cell in row.items() if name and cell}
            try:
                if any(cells.values()):
                    listing.clips.append(_clip(path.parent, cells))
            except LipreadError as error:
                listing.skipped.append(Skipped(path, f"line {rows.line_num}: {error}"))
    except UnicodeError as error:
        raise LipreadError(f"{path} is not UTF-8 text; save it as 'CSV UTF-8'") from error
    except csv.Error as error:
        raise LipreadError(f"{path} is not a CSV file: {error}") from error
    return listing


def _rows(path: Path) -> "csv.DictReader[str]":
    text = path.read_text(encoding="utf-8-sig")
    # Spreadsheets write semicolons in countries where decimals take commas.
    for delimiter in _DELIMITERS:
        rows = csv.DictReader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or ()]
        if set(rows.fieldnames) >= _NEEDED:
            return rows
    raise LipreadError(
        f"the first line of {path} must name the columns: file, word, "
        "and optionally speaker, start and end"
    )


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
    if not (time := _TIME.fullmatch(cell)):
        raise LipreadError(f"{cell!r} is not a time; write seconds, as in 1.5, or 2:01.5")
    hours, minutes, seconds = time.groups("0")
    return 3600 * int(hours) + 60 * int(minutes) + float(seconds.replace(",", "."))
