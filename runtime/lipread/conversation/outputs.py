"""Start the outputs that the settings ask for."""

import os
from collections.abc import Iterator

from lipread.conversation.settings import ListenSettings
from lipread.conversation.watchdog import Watchdog
from lipread.outputs.commands import Commands
from lipread.outputs.mqtt import Mqtt, new_client
from lipread.outputs.observer import Observer
from lipread.outputs.speech import Speech, Voice
from lipread.outputs.terminal import Terminal
from lipread.video.sources import source_label


def start_outputs(settings: ListenSettings) -> Iterator[Observer]:
    """One at a time, so that the caller can close the earlier ones if a later one fails."""
    actions = settings.actions
    # First, and so closed last: it prints what the others have to report.
    yield Terminal(source_label(settings.source), as_json=settings.as_json)
    if settings.speaks:
        yield Speech(Voice(settings.language), actions)
    yield Commands(lambda word: actions[word].run or settings.run)
    if settings.mqtt:
        yield Mqtt(settings.mqtt)
    if address := os.environ.get("NOTIFY_SOCKET"):
        yield Watchdog(address)


def check_outputs(settings: ListenSettings) -> None:
    """Raise what `start_outputs` would raise, without a sound or a connection."""
    if settings.speaks:
        Voice(settings.language)
    if settings.mqtt:
        new_client()
