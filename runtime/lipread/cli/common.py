"""What the commands of `lipread` and `lipread-train` share: options, output and failure."""

import importlib
import json
import signal
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from lipread.common.errors import LipreadError, WrongCallError


class Commands(click.Group):
    """Imports a command only when it is run, and shows a LipreadError as one line.

    `modules` maps each command's name to the module that defines it under that name.
    """

    def __init__(self, *args: Any, modules: Mapping[str, str], **kwargs: Any) -> None:
        super().__init__(*args, context_settings={"help_option_names": ["-h", "--help"]}, **kwargs)
        self._modules = modules

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._modules:
            return None
        command: click.Command = getattr(importlib.import_module(self._modules[cmd_name]), cmd_name)
        return command

    def run(self, ctx: click.Context) -> Any:
        return super().invoke(ctx)

    def invoke(self, ctx: click.Context) -> Any:
        # SIGTERM unwinds as Ctrl-C does, so that drafts and workers are cleaned up.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            return self.run(ctx)
        except WrongCallError as error:
            raise click.UsageError(str(error)) from error
        except BrokenPipeError:
            raise  # Click ends quietly on this.
        except (LipreadError, OSError) as error:
            raise click.ClickException(str(error)) from error


def split_commas(_context: click.Context, _option: click.Parameter, text: str | None) -> Any:
    return None if text is None else [part.strip() for part in text.split(",") if part.strip()]


def _region(context: click.Context, option: click.Parameter, text: str | None) -> Any:
    if text is None:
        return None
    from lipread.face.seen import Box  # `doctor` must start where OpenCV does not import.

    numbers = [click.FLOAT(part, option, context) for part in text.split(",")]
    Box.from_percent(numbers)
    return numbers


def echo_json(value: Mapping[str, Any]) -> None:
    click.echo(json.dumps(value))


model_option = click.option(
    "--model",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A model bundle. Default: the shipped digits model.",
)
profile_option = click.option(
    "--profile", metavar="P", help="Read the words taught to P, a name or a folder path."
)
words_option = click.option(
    "--words", metavar="A,B,C", callback=split_commas, help="The words to choose among."
)
threshold_option = click.option(
    "--threshold",
    type=float,
    metavar="0..1",
    help="Answer only from this confidence. Higher gives fewer false words and more unknowns.",
)
chain_option = click.option(
    "--chain", is_flag=True, help="Read words in a row, with little or no rest between them."
)
mouth_option = click.option(
    "--mouth", is_flag=True, help="The video is already a mouth crop; skip the face stage."
)
region_option = click.option(
    "--region",
    metavar="L,T,W,H",
    callback=_region,
    help="Follow only a face in this part of the picture: left, top, width, height in percent.",
)
fps_option = click.option(
    "--fps", type=float, metavar="N", help="The frame rate, for raw video that states none."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print a JSON object a line.")
