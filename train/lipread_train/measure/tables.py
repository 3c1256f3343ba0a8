"""Markdown tables."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

import click

from lipread.common.words import printable

Rows = Iterator[tuple[str, object]]
"""What was measured, and its result."""
MEASURE_AND_RESULT = ("Measure", "Result")


def table_lines(head: Sequence[object], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    for row in itertools.chain([head, ["---"] * len(head)], rows):
        yield f"| {' | '.join(map(_cell, row))} |"


def print_table(head: Sequence[object], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Each row is printed as it comes, since the next may take minutes."""
    if title:
        click.echo(f"\n### {title}\n")
    for line in table_lines(head, rows):
        click.echo(line)


def ms(seconds: float) -> str:
    return f"{1000 * seconds:,.{0 if seconds >= 0.1 else 1 if seconds >= 0.001 else 2}f} ms"


def _cell(value: object) -> str:
    """Words and speakers are the user's, and must not turn into markup."""
    return "".join(f"\\{c}" if c in "\\|<>[]*_`&" else c for c in printable(str(value)))
