"""Sounds for a user who cannot see a screen. They differ in rhythm as well as pitch."""

import enum
import io
import wave

import numpy as np

_RATE_HZ = 22050
_GAP_S, _FADE_S = 0.06, 0.01


class Tone(enum.Enum):
    """Notes, as (hertz, seconds)."""

    UNKNOWN_WORD = ((330, 0.12),)
    FACE_LOST = ((660, 0.15), (440, 0.3))
    CAMERA_LOST = ((880, 0.35), (880, 0.35), (880, 0.35))
    CAMERA_READY = ((440, 0.08), (554, 0.08), (660, 0.08), (880, 0.16))

    def to_wav(self) -> bytes:
        content = io.BytesIO()
        with wave.open(content, "wb") as file:
            file.setparams((1, 2, _RATE_HZ, 0, "NONE", ""))
            for pitch_hz, length_s in self.value:
                times_s = np.arange(0, length_s + _GAP_S, 1 / _RATE_HZ)
                # A note that starts or stops at full volume clicks.
                volume = np.clip(np.minimum(times_s, length_s - times_s) / _FADE_S, 0, 1)
                samples = 12000 * volume * np.sin(2 * np.pi * pitch_hz * times_s)
                file.writeframes(samples.astype(np.int16).tobytes())
        return content.getvalue()
