"""For test-arm.sh: read GRID digits, and print the readings or compare them with earlier ones."""

import json
import platform
from pathlib import Path
from typing import Any, TextIO

import click

from lipread import LipReader
from lipread.common.tflite import interpreter_name

# Decoding, resizing and the float face networks round differently on each machine.
MAX_CONFIDENCE_GAP = 0.1
_ALIGN_UNITS_PER_S = 25_000


def read_digits(grid: Path, count: int) -> dict[str, dict[str, float]]:
    """Each clip's confidence in each word, for clips spread over the folder."""
    reader = LipReader()
    clips = sorted(grid.glob("*/*.align"), key=lambda path: path.name)
    confidences = {}
    for align in clips[:: max(1, len(clips) // count)][:count]:
        rows = [line.split() for line in align.read_text().splitlines()]
        start, end = next(row[:2] for row in rows if row and row[2] in reader.words)
        video = next(path for path in align.parent.glob(f"{align.stem}.*") if path != align)
        reading = reader.read(video, int(start) / _ALIGN_UNITS_PER_S, int(end) / _ALIGN_UNITS_PER_S)
        confidences[video.name] = {each.word: each.confidence for each in reading.candidates}
    return confidences


def compare(here: dict[str, Any], there: dict[str, Any]) -> tuple[int, float]:
    """How many clips have the same best word, and the largest gap in any confidence."""
    same = sum(list(here[clip])[:1] == list(there[clip])[:1] for clip in there)
    gaps = (abs(here[c].get(word, 0) - there[c][word]) for c in there for word in there[c])
    return same, max(gaps, default=1.0)


@click.command()
@click.argument("grid", type=click.Path(exists=True, path_type=Path))
@click.option("--clips", type=click.IntRange(1), required=True)
@click.option("--interpreter", required=True, help="The one that must be in use.")
@click.option("--compare-with", type=click.File(), help="What this printed on x86.")
def main(grid: Path, clips: int, interpreter: str, compare_with: TextIO | None) -> None:
    if interpreter_name() != interpreter:
        raise click.ClickException(f"{interpreter_name()} is in use, not {interpreter}")
    confidences = read_digits(grid, clips)
    if not compare_with:
        click.echo(json.dumps(confidences))
        return
    same, gap = compare(confidences, json.load(compare_with))
    click.echo(
        f"{interpreter} on {platform.machine()}: the same best word as on x86 for {same} of "
        f"{len(confidences)} clips; confidences differ by at most {gap:.3f}"
    )
    # The gap is the test: between two words that all but tie, either may come first.
    if gap > MAX_CONFIDENCE_GAP:
        raise click.ClickException(f"that is more than the {MAX_CONFIDENCE_GAP} allowed")


if __name__ == "__main__":
    main()
