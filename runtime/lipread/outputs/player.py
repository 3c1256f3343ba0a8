"""The one way to the speaker, so that speech, recordings and tones all come out of the same one."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from lipread.common.errors import LipreadError
from lipread.common.sound import Sound

# Not "-", which pw-play reads as raw samples in some versions and as WAV in others.
_FILE = "/dev/stdin"
_GRACE_S = 5.0
_TAIL_S = 0.05
_POLL_S = 0.005


Player = Callable[[Sound, threading.Event], None]
"""Returns when the sound has ended, or the event is set."""


def check_player() -> None:
    if sys.platform != "win32" and not _players():
        raise LipreadError("sound needs a player; run: sudo apt install alsa-utils")


def play(sound: Sound, stop: threading.Event | None = None) -> None:
    if sys.platform == "win32":
        import winsound

        winsound.PlaySound(sound.to_wav(), winsound.SND_MEMORY)
        return
    with _nameless_file() as file:
        # pw-play leaves out its last buffer, unless that is full.
        silence = bytes(2 * round(_TAIL_S * sound.rate_hz))
        file.write(Sound(sound.pcm + silence, sound.rate_hz).to_wav())
        for command in _players():
            file.seek(0)
            if _run(command, file, sound.duration_s + _GRACE_S, stop or threading.Event()):
                return
    raise LipreadError("nothing can be played; connect a speaker, and see `lipread doctor`")


def _players() -> list[list[str]]:
    """A sound server knows which speaker was chosen. Beside one, aplay plays on the first card.

    Asked for each sound, since at boot the server may come later than the service.
    """
    sockets = Path(os.environ.get("XDG_RUNTIME_DIR") or os.devnull)
    commands = []
    if os.path.exists(sockets / "pipewire-0"):  # noqa: PTH110 (it may be another user's)
        commands.append(["pw-play", "--latency=25ms", _FILE])
    if os.path.exists(sockets / "pulse/native") or "PULSE_SERVER" in os.environ:  # noqa: PTH110
        commands.append(["paplay", _FILE])
    commands += [["aplay", "-q"], ["afplay", _FILE]]
    return [command for command in commands if shutil.which(command[0])]


def _nameless_file() -> BinaryIO:
    """In memory where that can be: a full disk must not take someone's voice."""
    if hasattr(os, "memfd_create"):
        return os.fdopen(os.memfd_create("sound"), "w+b")
    return tempfile.TemporaryFile()


def _run(command: list[str], file: BinaryIO, timeout_s: float, stop: threading.Event) -> bool:
    deadline_s = time.monotonic() + timeout_s
    try:
        player = subprocess.Popen(
            command, stdin=file, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
    except OSError:
        return False
    with player:
        while player.poll() is None:
            if stop.wait(_POLL_S) or time.monotonic() > deadline_s:
                player.kill()
                return stop.is_set()
    return player.returncode == 0
