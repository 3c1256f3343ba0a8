"""The `lipread-train` command."""

from typing import Any

import click

from lipread.cli.common import Commands
from lipread.common.errors import needs_extra

_NAMES = (
    "download",
    "prepare",
    "landmarks",
    "fit",
    "convert",
    "evaluate",
    "report",
    "compare",
    "classical",
)


class _WorkstationCommands(Commands):
    def run(self, ctx: click.Context) -> Any:
        with needs_extra("train"):
            return super().run(ctx)


@click.group(
    cls=_WorkstationCommands, modules={name: f"lipread_train.cli.{name}" for name in _NAMES}
)
@click.version_option(package_name="lipread")
def main() -> None:
    """Train, convert and judge lipread's models."""
