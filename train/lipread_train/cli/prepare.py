"""`lipread-train prepare`."""

from pathlib import Path

import click

from lipread.cli.common import mouth_option
from lipread_train.data.prepare import prepare_data

data_argument = click.argument("data", type=click.Path(path_type=Path))
cache_option = click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where mouth crops are kept. Default: lipread in $XDG_CACHE_HOME or ~/.cache.",
)


@click.command()
@data_argument
@mouth_option
@cache_option
def prepare(data: Path, mouth: bool, cache: Path | None) -> None:
    """Cut the mouths out of DATA, a folder of clips or a CSV manifest, into the cache."""
    prepared = prepare_data(data, mouth=mouth, cache=cache)
    click.echo(f"{len(prepared.samples)} clips are ready; {len(prepared.skipped)} skipped.")
