"""The `lipread` command."""

import click

from lipread.cli.common import Commands

_NAMES = (
    "demo",
    "read",
    "listen",
    "serve",
    "teach",
    "profile",
    "record",
    "service",
    "doctor",
    "bench",
)


@click.group(cls=Commands, modules={name: f"lipread.cli.{name}" for name in _NAMES})
@click.version_option(package_name="lipread")
def main() -> None:
    """Read words from lips, offline."""
