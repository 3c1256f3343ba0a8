"""`lipread voice`, and the options that choose a voice."""

from collections.abc import Callable
from typing import Any

import click

from lipread.common.words import printable
from lipread.outputs.player import check_player, play
from lipread.outputs.voice import Voice
from lipread.outputs.voices import HUB_REPOSITORY, download_voice, downloaded_voices

_OPTIONS = (
    click.option(
        "--language", default="en", show_default=True, metavar="L", help="The espeak-ng voice."
    ),
    click.option(
        "--voice", metavar="VOICE", help="Speak through Piper: a downloaded voice, or a folder."
    ),
    click.option(
        "--rate",
        type=click.IntRange(50, 200),
        default=100,
        metavar="PERCENT",
        help="How fast to speak, from 50 to 200. Default: 100.",
    ),
    click.option(
        "--volume",
        type=click.IntRange(1, 200),
        default=100,
        metavar="PERCENT",
        help="How loud, from 1 to 200. Default: 100.",
    ),
)


def voice_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.group()
def voice() -> None:
    """Fetch, list and try voices."""


@voice.command()
@click.argument("name")
def download(name: str) -> None:
    """Fetch one of Piper's voices from its hub, such as en_US-ljspeech-medium."""
    click.echo(printable(str(download_voice(name))))
    click.echo(f"Use it with --voice {name}. Its licence is in {HUB_REPOSITORY}.", err=True)


@voice.command("list")
def list_voices() -> None:
    """Name the voices that have been fetched."""
    for name in (names := downloaded_voices()):
        click.echo(printable(name))
    if not names:
        click.echo("There are none yet; `lipread voice download` fetches one.", err=True)


@voice.command("try")
@click.argument("text", default="May I have some water, please?")
@voice_options
def try_(text: str, language: str, voice: str | None, rate: int, volume: int) -> None:
    """Say TEXT as `listen` would with the same options."""
    check_player()
    play(Voice(language, voice, rate / 100).sound_of(text).scaled(volume / 100))
