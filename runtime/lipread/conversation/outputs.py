"""Start the outputs that the settings ask for."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from lipread.conversation.conversation import Conversation
from lipread.conversation.settings import ListenSettings
from lipread.conversation.watchdog import Watchdog
from lipread.outputs.actions import Actions
from lipread.outputs.broker import new_client
from lipread.outputs.commands import Commands
from lipread.outputs.counts import Counts
from lipread.outputs.failures import Fail
from lipread.outputs.mqtt import Mqtt
from lipread.outputs.observer import Observer
from lipread.outputs.player import Player, check_player, play
from lipread.outputs.speech import Speech
from lipread.outputs.terminal import Terminal
from lipread.profiles.habits import Habits
from lipread.profiles.store import Profile
from lipread.video.sources import source_label


@contextmanager
def started_outputs(
    settings: ListenSettings,
    conversation: Conversation,
    profile: Profile | None,
    *,
    serving: bool = False,
) -> Iterator[None]:
    """Within it, they are the first of the conversation's observers."""
    with ExitStack() as stack:
        for place, output in enumerate(_start(settings, conversation, profile, serving)):
            stack.callback(output.close)
            conversation.observers.insert(place, output)
            stack.callback(conversation.observers.remove, output)
        yield


def _start(
    settings: ListenSettings, conversation: Conversation, profile: Profile | None, serving: bool
) -> Iterator[Observer]:
    """One at a time, so that the earlier ones are closed if a later one fails."""
    actions = conversation.actions
    # First, and so closed last: it prints what the others have to report.
    yield Terminal(source_label(settings.source), settings.profile, as_json=settings.as_json)
    if settings.speaks:
        check_player()
        yield new_speech(settings, actions, conversation.fail, play)
    yield Commands(
        lambda word: actions[word].run or settings.run,
        conversation.fail,
        is_urgent=lambda word: actions[word].alarm,
    )
    if settings.mqtt:
        yield Mqtt(settings.mqtt, conversation.fail, conversation.acknowledge)
    if profile:
        yield Counts(Habits(profile), conversation.fail)
    if address := os.environ.get("NOTIFY_SOCKET"):
        yield Watchdog(address, patient=serving)


def new_speech(settings: ListenSettings, actions: Actions, fail: Fail, player: Player) -> Speech:
    return Speech(settings.shared_voice, actions, fail, player, settings.volume / 100)


def check_outputs(settings: ListenSettings) -> None:
    """Raise what `started_outputs` would raise, without a sound or a connection."""
    if settings.speaks:
        check_player()
        _ = settings.shared_voice
    if settings.mqtt:
        new_client()
