"""A speaker made of the open pages, for a device that has none."""

import secrets
import threading

from lipread.common.errors import LipreadError
from lipread.common.sound import Sound

_LATE_S = 3.0
"""A page that has not fetched a sound this long after its end goes without."""


class PageSpeaker:
    def __init__(self) -> None:
        self._sounds: dict[str, Sound] = {}

    @property
    def due(self) -> list[str]:
        """The ids of what a page should play, in order. One that is cut off leaves at once."""
        return list(self._sounds)

    def play(self, sound: Sound, stop: threading.Event) -> None:
        self._sounds[sound_id := secrets.token_hex(6)] = sound
        stopped = stop.wait(sound.duration_s)
        forgetting = threading.Timer(0 if stopped else _LATE_S, self._sounds.pop, [sound_id])
        forgetting.daemon = True
        forgetting.start()

    def wav(self, sound_id: str) -> bytes:
        if not (sound := self._sounds.get(sound_id)):
            raise LipreadError("that sound is over")
        return sound.to_wav()
