"""`lipread listen`, and the options that `serve` shares with it."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from lipread.cli import common
from lipread.cli.lessons import pause_option
from lipread.cli.voice import voice_options
from lipread.common.errors import LipreadError
from lipread.common.words import printable
from lipread.conversation.conversation import Conversation
from lipread.conversation.loop import ListeningLoop, SourceError
from lipread.conversation.outputs import started_outputs
from lipread.conversation.settings import ListenSettings
from lipread.outputs.actions import Actions
from lipread.outputs.actions_file import read_actions
from lipread.outputs.broker import Broker
from lipread.outputs.commands import Command
from lipread.recognise.vocabulary import check_threshold
from lipread.segment.clip import Timing
from lipread.segment.gate import Gate
from lipread.video.sources import is_file, source_label

# What may hold a password can come from a variable, which other users cannot see.
_OPTIONS = (
    click.argument("source", required=False, envvar="LIPREAD_SOURCE"),
    common.model_option,
    common.profile_option,
    common.words_option,
    common.threshold_option,
    common.mouth_option,
    common.region_option,
    common.fps_option,
    pause_option,
    common.chain_option,
    click.option("--wait", is_flag=True, help="Wait for a camera that is not there yet."),
    common.json_option,
    click.option("--speak", is_flag=True, help="Say each word aloud, and sound a tone on trouble."),
    voice_options,
    click.option(
        "--run",
        metavar="CMD",
        envvar="LIPREAD_RUN",
        help="Run CMD for each word, with the word in place of {word}, or as the last argument.",
    ),
    click.option(
        "--mqtt",
        metavar="URL",
        envvar="LIPREAD_MQTT",
        show_envvar=True,
        help="Publish each word to mqtt://[USER:PASSWORD@]HOST[:PORT][/TOPIC].",
    ),
    click.option(
        "--actions",
        type=click.Path(dir_okay=False, path_type=Path),
        metavar="FILE",
        help="A TOML file that gives words their own sentence, recording, command or role.",
    ),
)


def listen_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command SOURCE and all of listen's options, as one first argument: ListenSettings."""

    @functools.wraps(command)
    def with_settings(**options: Any) -> None:
        settings = settings_from(options)
        command(settings, **{k: v for k, v in options.items() if k not in vars(settings)})

    decorated: Callable[..., None] = with_settings
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def settings_from(options: dict[str, Any]) -> ListenSettings:
    """From the parsed options of a command that has `listen_options`."""
    given = {name: options[name] for name in vars(ListenSettings())}
    # Each refuses a value that is out of range, and should do so before a camera is opened.
    Timing(fps=given["fps"])
    Gate(given["pause"])
    check_threshold(given["threshold"])
    run, mqtt, actions = given["run"], given["mqtt"], given["actions"]
    given["run"] = None if run is None else Command.parse(run, Path.cwd()).given_the_word()
    given["mqtt"] = None if mqtt is None else Broker.from_url(mqtt)
    given["actions"] = Actions() if actions is None else read_actions(actions)
    return ListenSettings(**given)


@contextlib.contextmanager
def until_interrupted() -> Iterator[None]:
    """Make Ctrl-C, and so SIGTERM, the ordinary way to leave the block."""
    with contextlib.suppress(KeyboardInterrupt):
        yield


def run_loop(loop: ListeningLoop, settings: ListenSettings) -> None:
    """Run it, and report a source that fails as `read` reports a file."""
    try:
        loop.run()
    except SourceError as error:
        label = source_label(settings.source)
        if settings.as_json:
            common.echo_json({"file": label, "error": str(error)})
        raise LipreadError(printable(f"{label}: {error}")) from error


@click.command()
@listen_options
def listen(settings: ListenSettings) -> None:
    """Read words as they are said.

    SOURCE is a camera's number or device, picam for a Pi's ribbon camera, a video file or a
    stream's URL. The default is the first camera that delivers frames.
    """
    with until_interrupted():
        reader = settings.open_reader()
        taught = None if settings.profile is None else reader.taught
        profile = taught.profile if taught else None
        # A file can wait for each confirmed take to be learnt, and so always reads the same.
        recogniser = reader.recogniser if is_file(settings.source) else reader.latest_recogniser
        conversation = Conversation(
            settings.actions.over(profile),
            lambda: reader.latest_recogniser().words,
            taught.keep_confirmed if taught else None,
        )
        pipeline = settings.pipeline(reader, recogniser, conversation)
        with reader.learning_beside(), started_outputs(settings, conversation, profile):
            run_loop(ListeningLoop(pipeline, conversation, settings), settings)
