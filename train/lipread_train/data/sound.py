"""What a sound track says about a video: when there is speech, and how two takes line up."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import fft, ndimage, signal

from lipread.common.arrays import Floats, Ints

HOP_S = 0.02
_RATE_HZ = 16_000
_BANDS, _CEPSTRA = 30, 13
_LEAST_SOUND_HOPS = 3
"""Anything shorter is a click."""
_HALT_HOPS = 11
"""The closure of a stop is silent too, but not for this long."""
_ROUNDS = 3
_SLANT_COST = 0.1


class Sound(NamedTuple):
    """A row for each hop."""

    cepstra: Floats
    speaking: Ints
    """The hops that are speech."""

    @classmethod
    def from_video(cls, video: Path) -> "Sound":
        command = ["ffmpeg", "-v", "error", "-i", str(video.absolute()), "-vn", "-ac", "1"]
        raw = subprocess.check_output([*command, "-ar", str(_RATE_HZ), "-f", "f32le", "-"])
        hop = round(HOP_S * _RATE_HZ)
        hertz, _, spectra = signal.stft(np.frombuffer(raw, np.float32), _RATE_HZ, "hann", 2 * hop)
        power = np.abs(spectra.T) ** 2
        decibels = 10 * np.log10(power.sum(axis=1) + 1e-12)
        loud = decibels > np.percentile(decibels, (8, 97)).mean()
        loud = ndimage.binary_opening(loud, np.ones(_LEAST_SOUND_HOPS))
        joined = ndimage.binary_closing(loud, np.ones(_HALT_HOPS))
        speaking = np.flatnonzero(loud | joined)
        mels = np.log1p(hertz / 700)
        centres = np.linspace(0, mels[-1], _BANDS + 2)[1:-1]
        bands = power @ np.maximum(0, 1 - np.abs(mels[:, None] - centres) / centres[0])
        cepstra = fft.dct(np.log(bands + 1e-4 * bands.mean()))[:, :_CEPSTRA]
        cepstra = np.hstack([cepstra, np.gradient(cepstra, axis=0)])
        # Each voice and microphone has its own mean and spread.
        spoken = cepstra[speaking]
        return cls((cepstra - spoken.mean(axis=0)) / spoken.std(axis=0), speaking)

    @property
    def bounds_s(self) -> tuple[float, float]:
        return float(self.speaking[0] * HOP_S), float(self.speaking[-1] * HOP_S)


def places_in_sentence(takes: Sequence[Sound]) -> list[Floats]:
    """For each take's hops of speech, how many seconds into the mean take that sound comes."""
    spoken = [take.cepstra[take.speaking] for take in takes]
    length = round(float(np.median([len(rows) for rows in spoken])))
    places = [np.linspace(0, length - 1, len(rows)) for rows in spoken]
    for _ in range(_ROUNDS):
        mean = np.zeros((length, spoken[0].shape[1]))
        for rows, place in zip(spoken, places, strict=True):
            mean += rows[np.searchsorted(place, np.arange(length)).clip(max=len(rows) - 1)]
        places = [_warp(1 - _unit(rows) @ _unit(mean).T) for rows in spoken]
    return [place * HOP_S for place in places]


def _unit(rows: Floats) -> Floats:
    unit: Floats = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return unit


def _warp(costs: Floats) -> Floats:
    """The cheapest column for each row, going on by 0 to 3 columns a row, from corner to corner."""
    rows, columns = costs.shape
    totals = np.where(np.arange(columns) == 0, 0, np.inf)
    moves = np.zeros((rows, columns), int)
    for row in range(1, rows):
        padded = np.concatenate([[np.inf] * 3, totals])
        ways = [padded[3 - by : 3 - by + columns] + _SLANT_COST * abs(by - 1) for by in range(4)]
        moves[row], totals = np.argmin(ways, axis=0), np.min(ways, axis=0) + costs[row]
    path = [columns - 1]
    for row in range(rows - 1, 0, -1):
        path.append(max(0, path[-1] - moves[row, path[-1]]))
    return np.array(path[::-1], float)
