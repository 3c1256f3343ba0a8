"""What the measuring commands' options have in common."""

from pathlib import Path

import click

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

matching_folds_option = click.option(
    "--work",
    type=FOLDER,
    help="What `make matching` left. Without it, the models have seen the Javanese speakers.",
)
