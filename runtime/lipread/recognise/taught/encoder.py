"""The matching encoder: a MobileNet that gives like rows for like sounds, on any face."""

import functools
from pathlib import Path

import numpy as np

from lipread.common.arrays import Floats
from lipread.common.tflite import Graph

FRAME_S = 0.04
VIEW_WH = (40, 32)
ENCODER_FILE = "encoder.int8.tflite"
CHUNK_FRAMES, _RIM_FRAMES = 32, 4
"""The graph takes a chunk at a time. Rows at its rim lack context, so chunks overlap."""

_NEAR_FRAMES = 8.0
"""A frame is compared with those about this near, so bounds and slow drift hardly matter."""
_LIGHT_BLUR_PX = 6.0
_LIMIT = 4.0
"""In standard deviations. A hard limit leaves int8 with fine steps for the rest."""
_LEAST_MOTION = 0.1
"""Motion is scaled to one size, but no further than this, or noise would pass for speech."""


class Encoder:
    def __init__(self, content: bytes) -> None:
        self._graph = Graph(content)

    @classmethod
    @functools.cache
    def from_folder(cls, folder: Path) -> "Encoder":
        return cls((folder / ENCODER_FILE).read_bytes())

    def __call__(self, views: Floats) -> Floats:
        """A row for each view. They are `VIEW_WH` in size, and `FRAME_S` apart."""
        channels = encoder_input(views)
        rows = []
        for first in range(0, len(views), CHUNK_FRAMES - 2 * _RIM_FRAMES):
            chunk = channels.take(np.arange(CHUNK_FRAMES) + first - _RIM_FRAMES, 0, mode="clip")
            rows.append(self.run(chunk)[_RIM_FRAMES:-_RIM_FRAMES])
        return np.concatenate(rows)[: len(views)]

    def run(self, chunk: Floats) -> Floats:
        return self._graph(chunk)["rows"]


def encoder_input(views: Floats) -> Floats:
    """Each view, its difference from those near it, and its change. The halves are folded."""
    count, height, width = views.shape
    views = views / (views.mean(axis=(1, 2), keepdims=True) + 4)
    light = _blur(height, _LIGHT_BLUR_PX) @ views.mean(axis=0) @ _blur(width, _LIGHT_BLUR_PX).T
    views *= 64 / (light + 0.06)
    frames = (views[..., : width // 2] + views[..., : width // 2 - 1 : -1]).reshape(count, -1)
    near = _blur(count, _NEAR_FRAMES)
    frames -= frames.mean(axis=1, keepdims=True)
    frames /= np.sqrt(near @ _power(frames)) + 1
    from_near = frames - near @ frames
    from_near /= 1.3 * np.sqrt(near @ _power(from_near) + _LEAST_MOTION**2)
    change = np.diff(from_near, axis=0, prepend=from_near[:1])
    channels: Floats = np.stack([frames, from_near, change], axis=-1).reshape(count, height, -1, 3)
    return np.clip(channels, -_LIMIT, _LIMIT, out=channels)


def _power(rows: Floats) -> Floats:
    power: Floats = np.einsum("ij,ij->i", rows, rows)[:, None] / np.float32(rows.shape[1])
    return power


@functools.lru_cache(maxsize=8)
def _blur(size: int, sigma: float) -> Floats:
    distances = (np.arange(size) - np.arange(size)[:, None]) / sigma
    # Weights too small to matter would still be slow to multiply, as subnormal numbers.
    weights = np.exp(-0.5 * distances**2) * (abs(distances) < 3)
    blur: Floats = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    return blur
