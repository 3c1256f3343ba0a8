"""The `lipread` command."""

import click

from lipread.cli.common import Commands

_MODULES = {
    "read": "lipread.cli.read",
}


@click.group(cls=Commands, modules=_MODULES)
@click.version_option(package_name="lipread")
def main() -> None:
    """Read words from lips, offline."""
