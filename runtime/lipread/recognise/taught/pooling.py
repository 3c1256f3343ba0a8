"""Shrink images to cells, with soft edges."""

import functools

import numpy as np

from lipread.common.arrays import Floats


def pool(images: Floats, size_wh: tuple[int, int]) -> Floats:
    """Shrink a whole stack at once. OpenCV would take one image at a time."""
    height, width = images.shape[-2:]
    narrow = images.reshape(-1, width) @ _pooling(width, size_wh[0]).T
    pooled: Floats = _pooling(height, size_wh[1]) @ narrow.reshape(*images.shape[:-1], -1)
    return pooled


@functools.cache
def _pooling(size: int, cells: int) -> Floats:
    distances = (np.arange(size) + 0.5) * cells / size - (np.arange(cells)[:, None] + 0.5)
    # Weights too small to matter would still be slow to multiply, as subnormal numbers.
    weights = np.exp(-0.5 * (distances / 0.43) ** 2) * (abs(distances) < 2)
    normalised: Floats = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
    return normalised
