"""`lipread-train download`."""

import re
from pathlib import Path

import click

from lipread.cli.common import split_commas
from lipread.common.errors import WrongCallError
from lipread.common.words import printable
from lipread_train.data.zenodo import GRID_RECORD, GRID_SPEAKERS, download_grid

_SPEAKER_RANGE = re.compile(r"s?(\d{1,2})(?:-s?(\d{1,2}))?", re.IGNORECASE)


@click.group()
def download() -> None:
    """Fetch a public data set."""


@download.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--speakers",
    metavar="s1,s4-s9",
    callback=split_commas,
    help="About 0.4 GB each. Default: all 33.",
)
@click.option(
    "--record",
    metavar="URL",
    default=GRID_RECORD,
    help="A mirror of the corpus's Zenodo record, as its API serves it.",
)
def grid(folder: Path, speakers: list[str] | None, record: str) -> None:
    """Fetch the GRID corpus (CC BY 4.0) into DIR. Run it again to resume."""
    if not record.startswith(("https://", "http://")):
        raise WrongCallError("--record must be an https:// or http:// address")
    chosen = GRID_SPEAKERS if speakers is None else _choose(speakers)
    for name in download_grid(folder, chosen, record.rstrip("/")):
        click.echo(f"Fetched {name}", err=True)
    click.echo(printable(f"{folder} holds {', '.join(chosen)}."))
    click.echo("GRID is by Cooke, Barker, Cunningham and Shao (2006), under CC BY 4.0.")


def _choose(parts: list[str]) -> tuple[str, ...]:
    chosen = []
    for part in parts or [""]:
        span = _SPEAKER_RANGE.fullmatch(part)
        numbers = range(int(span[1]), int(span[2] or span[1]) + 1) if span else range(0)
        if not (found := [f"s{number}" for number in numbers if f"s{number}" in GRID_SPEAKERS]):
            raise WrongCallError(f"GRID has no video of {part!r}; it has s1 to s34, except s21")
        chosen += found
    return tuple(dict.fromkeys(chosen))
