"""From an utterance to the network's input. Training goes through these same functions."""

# Spares every command the import of numpy.random.
from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from lipread.common.arrays import Floats
from lipread.face.mouths import CROP_SIZE_WH
from lipread.recognise.words.keyframes import frames_at, key_frame_times
from lipread.segment.utterance import Utterance

CHANNELS = 3
_LIMIT = 4.0
"""In standard deviations. A hard limit leaves int8 with fine steps for the rest."""
_LEAST_MOTION = 0.08
"""Motion is scaled to one size, but no further than this, or noise would pass for speech."""
_LIGHT_BLUR = 0.15
"""In view widths: broader than the lips, and narrower than a lamp's shadow."""


@dataclass(frozen=True)
class Preprocessing:
    frames: int = 12
    width: int = 40
    height: int = 32
    view: float = 0.68
    """The share of the crop's width that the network sees."""
    margin_s: float = 0.08
    """Lips start to form a word before it sounds, so key frames reach this far past its bounds."""
    motion: bool = True
    """Without motion channels, the frame fills all three."""
    even_light: bool = True
    fold: bool = True
    """Lay the view's right half onto its left. The network then has half the work, and a mirror
    image is the same to it."""

    def __post_init__(self) -> None:
        if not all(isinstance(size, int) for size in (self.frames, self.width, self.height)):
            raise ValueError("frames, width and height must be whole numbers")
        if self.frames % 2 or not 2 <= self.frames <= 64:
            raise ValueError("frames must be even, from 2 to 64")
        if not (16 <= self.width <= 256 and 16 <= self.height <= 256):
            raise ValueError("width and height must be from 16 to 256")
        if not (0.2 <= self.view <= 1.5 and 0 <= self.margin_s <= 1):
            raise ValueError("view must be from 0.2 to 1.5, and margin_s from 0 to 1")

    @property
    def input_shape(self) -> tuple[int, int, int, int]:
        return self.frames, self.height, self._input_width, CHANNELS

    @property
    def _input_width(self) -> int:
        return math.ceil(self.width / 2) if self.fold else self.width

    def network_input(self, utterance: Utterance) -> Floats:
        wanted_s = self.key_times(utterance)
        return self.channels(self.look(frames_at(wanted_s, utterance.times_s, utterance.crops)))

    def channels(self, frames: Floats) -> Floats:
        if self.even_light:
            frames = _evenly_lit(frames)
        if self.fold:
            half = self._input_width
            frames = (frames[..., :half] + frames[..., ::-1][..., :half]) / 2
        channels = motion_channels(frames)
        return channels if self.motion else channels[..., [0] * CHANNELS]

    def key_times(self, utterance: Utterance, random: np.random.Generator | None = None) -> Floats:
        start_s = max(utterance.start_s - self.margin_s, utterance.times_s[0])
        end_s = min(utterance.end_s + self.margin_s, utterance.times_s[-1])
        return key_frame_times(start_s, max(start_s, end_s), self.frames, random)

    def view_grid(self) -> Floats:
        """For each input pixel, the x and y that it shows, in pixels from the crop's centre."""
        step = self.view * CROP_SIZE_WH[0] / self.width
        xs, ys = ((np.arange(size) - (size - 1) / 2) * step for size in (self.width, self.height))
        return np.stack(np.meshgrid(xs, ys), axis=-1).astype(np.float32)

    def look(self, frames: Floats, grids: Floats | None = None) -> Floats:
        """Resample crops on `view_grid`, or on a distortion of it: one in all, or one a frame."""
        centre = (np.array(CROP_SIZE_WH, np.float32) - 1) / 2
        maps = (self.view_grid() if grids is None else grids) + centre
        maps = np.broadcast_to(maps, (len(frames), *maps.shape[-3:]))
        return np.stack(
            [
                cv2.remap(frame, map_xy, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
                for frame, map_xy in zip(frames, maps, strict=True)
            ]
        )


def _evenly_lit(frames: Floats) -> Floats:
    """One correction serves the whole clip, so it takes nothing from the motion."""
    sigma = _LIGHT_BLUR * frames.shape[2]
    light = cv2.GaussianBlur(frames.mean(axis=0), (0, 0), sigma, borderType=cv2.BORDER_REFLECT)
    # The offset keeps the noise of black areas small.
    even: Floats = frames * (128 / (light + 8))
    return even


def motion_channels(frames: Floats) -> Floats:
    """Each frame, its difference from the mean frame, and its change since the one before.

    The last two say what the lips do and little about whose they are.
    """
    frames = frames - frames.mean(axis=(1, 2), keepdims=True)
    frames /= _rms(frames) + 1
    from_mean = frames - frames.mean(axis=0)
    from_mean /= math.hypot(_rms(from_mean), _LEAST_MOTION) * 1.3
    change = np.diff(from_mean, axis=0, prepend=from_mean[:1])
    channels: Floats = np.stack([frames, from_mean, change], axis=-1)
    return np.clip(channels, -_LIMIT, _LIMIT, out=channels)


def _rms(values: Floats) -> float:
    return math.sqrt(np.vdot(values, values) / values.size)
