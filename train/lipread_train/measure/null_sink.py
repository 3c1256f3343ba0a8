"""A real PipeWire of one's own, whose only speaker is a null sink that can be listened to."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from lipread.common.arrays import Floats

RATE_HZ = 48000
_AUDIBLE = 100
_SINK = """context.objects = [{ factory = adapter, args = {
    factory.name = support.null-audio-sink, node.name = speaker, media.class = Audio/Sink,
    audio.position = [ MONO ] } }]
"""
# WirePlumber must leave the machine's devices alone. Versions 0.4 and 0.5 are told differently.
_WITHOUT_DEVICES_0_5 = """wireplumber.profiles = { main = {
    hardware.audio = disabled, hardware.bluetooth = disabled, hardware.video-capture = disabled } }
"""
_WITHOUT_DEVICES_0_4 = """load_module("metadata")
default_access.properties["enable-flatpak-portal"] = false
default_access.enable()
device_defaults.enable()
"""


class NullSink:
    def __init__(self, environment: dict[str, str]) -> None:
        self.environment = environment
        """What a program needs to play here."""
        self._blocks: list[tuple[float, bytes]] = []

    def clear(self) -> None:
        self._blocks = []

    def samples(self) -> Floats:
        """All that was played since `clear`, silence included."""
        return np.frombuffer(b"".join(block for _, block in self._blocks), np.int16).astype(float)

    def first_sound_s(self) -> float | None:
        """When the first block with sound arrived, on the monotonic clock."""
        for arrived_s, block in self._blocks:
            if np.abs(np.frombuffer(block, np.int16)).max() > _AUDIBLE:
                return arrived_s
        return None

    def _record(self, descriptor: int) -> None:
        while block := os.read(descriptor, 1 << 16):
            self._blocks.append((time.monotonic(), block))


@contextmanager
def null_sink() -> Iterator[NullSink]:
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for name, text in {
            "pipewire/pipewire.conf.d/sink.conf": _SINK,
            "wireplumber/main.lua.d/90-enable-all.lua": _WITHOUT_DEVICES_0_4,
            "wireplumber/wireplumber.conf.d/devices.conf": _WITHOUT_DEVICES_0_5,
            "wireplumber/bluetooth.lua.d/90-enable-all.lua": "\n",
        }.items():
            (home / name).parent.mkdir(parents=True)
            (home / name).write_text(text)
        sink = NullSink({"XDG_RUNTIME_DIR": str(home)})
        own = {f"XDG_{kind}_HOME": str(home) for kind in ("CONFIG", "STATE")}
        own |= {
            f"DBUS_{kind}_BUS_ADDRESS": f"unix:path={home}/no" for kind in ("SESSION", "SYSTEM")
        }

        def start(*command: str, stdout: int = subprocess.DEVNULL) -> "subprocess.Popen[bytes]":
            environment = os.environ | own | sink.environment
            process = subprocess.Popen(
                command, env=environment, stdout=stdout, stderr=subprocess.DEVNULL
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        start("pipewire")
        _wait_for((home / "pipewire-0").exists)
        start("wireplumber")
        recorder = start(
            *("stdbuf", "-o0", "pw-record", "--target=speaker", "--latency=25ms", "--channels=1"),
            *(f"--rate={RATE_HZ}", "-P", "{ stream.capture.sink = true }", "-"),
            stdout=subprocess.PIPE,
        )
        assert recorder.stdout
        threading.Thread(target=sink._record, args=[recorder.stdout.fileno()], daemon=True).start()
        _wait_for(lambda: len(sink.samples()) > 0)
        yield sink


def _wait_for(condition: Callable[[], bool]) -> None:
    deadline_s = time.monotonic() + 20
    while not condition():
        if time.monotonic() > deadline_s:
            raise TimeoutError("PipeWire did not start")
        time.sleep(0.01)
