"""Sounds for a user who cannot see a screen. They differ in rhythm as well as pitch."""

import enum

import numpy as np

from lipread.common.sound import Sound

_RATE_HZ = 22050
_GAP_S, _FADE_S = 0.06, 0.01


class Tone(enum.Enum):
    """Notes, as (hertz, seconds)."""

    UNKNOWN_WORD = ((330, 0.12),)
    FACE_LOST = ((660, 0.15), (440, 0.3))
    CAMERA_LOST = ((880, 0.35), (880, 0.35), (880, 0.35))
    CAMERA_READY = ((440, 0.08), (554, 0.08), (660, 0.08), (880, 0.16))
    NOT_READ = ((330, 0.06), (330, 0.06), (262, 0.06))
    FAILED = ((220, 0.25), (208, 0.45))
    ALARM = ((988, 0.2), (740, 0.2)) * 4

    def to_sound(self) -> Sound:
        peak = 30000 if self is Tone.ALARM else 12000
        notes = []
        for pitch_hz, length_s in self.value:
            times_s = np.arange(0, length_s + _GAP_S, 1 / _RATE_HZ)
            # A note that starts or stops at full volume clicks.
            volume = np.clip(np.minimum(times_s, length_s - times_s) / _FADE_S, 0, 1)
            notes.append(peak * volume * np.sin(2 * np.pi * pitch_hz * times_s))
        return Sound(np.concatenate(notes).astype(np.int16).tobytes(), _RATE_HZ)
