"""A CSV file that lists clips: file, word, and optionally speaker, start and end."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import click

from lipread.common.errors import LipreadError
from lipread.common.words import printable, tidy_word
from lipread.profiles.layout import means_ignore
from lipread.video.frames import VIDEO_SUFFIXES
from lipread_train.data.clips import NO_WORD, Clip, Listing, Skipped
from lipread_train.data.columns import Header

SUFFIXES = (".csv", ".tsv")
_TIME = re.compile(
    r"(?:(?:(\d{1,3}):)?(\d{1,4}):(?=[0-5]?\d(?!\d)))?"
    r"((?:\d{0,8}[.,]\d+|\d{1,8})(?:[eE][-+]?0?\d)?)(?: ?s)?"
)

Rows = Sequence[tuple[int, list[str]]]
"""Each row's line, and its cells."""


def is_manifest(path: Path) -> bool:
    """Looks at the header alone, so that a manifest with a fault in it is not taken for a stray."""
    with path.open("rb") as file:
        # Without its nulls, UTF-16 is noticed too, and then refused by name.
        start = file.read(4096).replace(b"\0", b"").decode("ascii", "ignore")
    return Header.find(start.replace("\r\n", "\n")) is not None


def read_manifest(path: Path) -> Listing:
    """A fault in one row skips that row. One that puts other rows in doubt refuses the file."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeError as error:
        raise LipreadError(f"{path} is not UTF-8 text; save it as 'CSV UTF-8'") from error
    if not (header := Header.find(text)):
        raise LipreadError(
            f"{path} needs a line that names the columns: file, word, "
            "and optionally speaker, start and end"
        )
    try:
        columns = header.columns()
        rows = list(_rows(text, header, columns))
        _check_unused(path, header, columns, rows)
    except LipreadError as error:
        raise LipreadError(printable(f"{path}, {error}")) from error
    listing = Listing()
    for line, cells in rows:
        try:
            listing.clips.append(_clip(path.parent, header, columns, line, cells))
        except LipreadError as error:
            listing.skipped.append(Skipped(path, str(error)))
    return listing


def _rows(text: str, header: Header, columns: Mapping[str, int]) -> Iterator[tuple[int, list[str]]]:
    body = io.StringIO("".join(text.split("\n", header.line)[header.line :]) + "\n")
    reader = csv.reader(body, delimiter=header.delimiter, skipinitialspace=True)
    line = header.line + 1
    try:
        for row in reader:
            for column, cell in enumerate(row):
                # A note may run over several lines, as long as it does not swallow a row.
                _, broken, later = cell.lower().partition("\n")
                swallows = any(suffix in later for suffix in VIDEO_SUFFIXES)
                if broken and (swallows or column in columns.values()):
                    raise header.fault(line, column, "this quote is not closed on its line")
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise LipreadError(f"line {line}: a quote is not closed, or this is not CSV") from error


def _check_unused(path: Path, header: Header, columns: Mapping[str, int], rows: Rows) -> None:
    unused = [i for i, title in enumerate(header.titles) if title and i not in columns.values()]
    timed = [i for i in unused if _are_times([c[i] for _, c in rows if len(c) > i and c[i]])]
    for first, second in itertools.pairwise(timed):
        if second == first + 1 and not {"start", "end"} & set(columns):
            cause = "this and the next hold times; if they bound the word, name them start and end"
            raise header.fault(header.line, first, cause)
    if timed and len({"start", "end"} & set(columns)) == 1:
        cause = "this holds times; if they bound the word, give a start and an end"
        raise header.fault(header.line, timed[0], cause)
    if unused:
        titles = ", ".join(header.titles[index] for index in unused)
        click.echo(printable(f"Columns of {path} that are not used: {titles}"), err=True)


def _are_times(cells: Sequence[str]) -> bool:
    """Whole numbers alone are more likely takes or ages."""
    return all(map(_TIME.fullmatch, cells)) and not all(map(str.isdigit, cells))


def _clip(
    folder: Path, header: Header, columns: Mapping[str, int], line: int, row: Sequence[str]
) -> Clip:
    def fault(role: str, cause: str) -> LipreadError:
        return header.fault(line, columns[role], cause)

    if any(row[len(header.titles) :]):
        raise header.fault(line, len(header.titles), "one cell too many; quote a comma in a cell")
    cells = {role: row[column] for role, column in columns.items() if row[column : column + 1]}
    file, word, speaker = (cells.get(role, "") for role in ("file", "word", "speaker"))
    if not file or "\0" in file:
        raise fault("file", "the file is missing")
    path = Path(file.replace("\\", "/"))
    ignored = means_ignore(word) if word else any(map(means_ignore, path.parent.parts))
    if not (word or ignored):
        raise fault("word", "the word is missing")
    if len(row) < len(header.titles) and speaker and _are_times([speaker]):
        raise fault("speaker", f"{speaker!r} is a time; is a cell missing before it?")
    bounds = {}
    for role in ("start", "end"):
        if cell := cells.get(role):
            if not (time := _TIME.fullmatch(unicodedata.normalize("NFKC", cell))):
                raise fault(role, f"{cell!r} is not a time; write seconds, as in 1.5, or 2:01.5")
            hours, minutes, rest = time.groups("0")
            unit_s = 1 if ":" in time[0] or "s" in time[0] else header.unit_s(columns[role])
            rest_s = unit_s * float(rest.replace(",", "."))
            bounds[role] = 3600 * int(hours) + 60 * int(minutes) + rest_s
    if "end" in bounds and bounds["end"] <= bounds.get("start", 0):
        raise fault("end", "end must be later than start")
    word = NO_WORD if ignored else tidy_word(word)
    return Clip(folder / path, word, tidy_word(speaker), bounds.get("start"), bounds.get("end"))
