"""Stand-ins for the programs that make sound."""

import json
import threading

from lipread.outputs.tones import Tone
from tests.runtime.conversation.support import FakeProgram


def fake_espeak(folder):
    """Its samples are the bytes of its text."""
    return FakeProgram(
        folder,
        "espeak-ng",
        then="import wave; out = wave.open(sys.stdout.buffer, 'wb')\n"
        "out.setparams((1, 2, 8000, 0, 'NONE', ''))\n"
        "out.writeframes(text.encode('utf-16-le')); out.close()",
    )


class Ear:
    """A player that notes tones and what `fake_espeak` said. Each sound lasts until `goes_on`."""

    def __init__(self):
        self.sounds, self.cut_short, self.goes_on = [], [], threading.Event()
        self.goes_on.set()

    def __call__(self, sound, stop):
        self.sounds.append(sound)
        while not self.goes_on.is_set():
            if stop.wait(0.005):
                self.cut_short.append(_meaning(sound))
                return

    @property
    def heard(self):
        return list(map(_meaning, self.sounds))


def _meaning(sound):
    if sound.rate_hz == 8000:
        return sound.pcm.decode("utf-16-le").strip()
    return next((tone for tone in Tone if tone.to_sound() == sound), sound.rate_hz)


def toy_voice(folder):
    """A voice that the real Piper loads. It hums for 100 samples a phoneme, at 16 kHz."""

    def field(number, value):  # Of a protocol buffer, which is what an ONNX file is.
        if isinstance(value, int):
            return varint(number << 3) + varint(value)
        value = value.encode() if isinstance(value, str) else value
        return varint(number << 3 | 2) + varint(len(value)) + value

    def varint(value):
        return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)

    def port(name, kind):
        return field(1, name) + field(2, field(1, field(1, kind)))

    def node(operation, inputs, output, more=b""):
        names = b"".join(field(1, name) for name in inputs)
        return field(1, names + field(2, output) + field(4, operation) + more)

    real, whole = 1, 7
    to_real = field(5, field(1, "to") + field(3, real) + field(20, 2))
    graph = (
        node("Cast", ["input"], "cast", to_real)
        + node("Tile", ["cast", "times"], "output")
        + field(2, "toy")
        + field(5, field(1, 2) + field(2, whole) + field(7, 1) + field(7, 100) + field(8, "times"))
        + field(11, port("input", whole))
        + field(11, port("input_lengths", whole))
        + field(11, port("scales", real))
        + field(12, port("output", real))
    )
    folder.mkdir(exist_ok=True)
    (folder / "toy.onnx").write_bytes(field(1, 8) + field(7, graph) + field(8, field(2, 15)))
    symbols = map(chr, [*range(32, 127), *range(0xE6, 0x2E0)])
    config = {
        "audio": {"sample_rate": 16000},
        "espeak": {"voice": "en-us"},
        "num_symbols": 1024,
        "num_speakers": 1,
        "phoneme_id_map": {symbol: [ord(symbol)] for symbol in symbols},
    }
    (folder / "toy.onnx.json").write_text(json.dumps(config))
    return folder
