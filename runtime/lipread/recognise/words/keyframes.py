"""Reduce an utterance of any length and frame rate to a fixed number of frames."""

# Spares every command the import of numpy.random.
from __future__ import annotations

import numpy as np

from lipread.common.arrays import Floats, Image, Ints

_TICK_S = 0.004
"""The rule counts ticks of a fine clock, not camera frames, so the frame rate does not matter."""


def key_frame_indices(length: int, count: int, random: np.random.Generator | None = None) -> Ints:
    """The paper's rule: split into blocks, the first ones taking the remainder; take two a block.

    With `random`, any two in order. Without, those at the block's quarter points. Where there
    are fewer than `count` to choose from, each is repeated as evenly as can be.
    """
    if length < count:
        return np.arange(count) * length // count
    blocks = count // 2
    sizes = length // blocks + (np.arange(blocks) < length % blocks)
    if random is None:
        first, second = sizes // 4, 3 * sizes // 4
    else:
        one = random.integers(sizes)
        other = (one + random.integers(1, sizes)) % sizes
        first, second = np.minimum(one, other), np.maximum(one, other)
    starts = np.cumsum(sizes) - sizes
    return np.column_stack([starts + first, starts + second]).ravel()


def key_frame_times(
    start_s: float, end_s: float, count: int, random: np.random.Generator | None = None
) -> Floats:
    blocks = count // 2
    # Whole blocks, or the remainder would shift the key frames as the length creeps up.
    ticks = blocks * max(2, round((end_s - start_s) / _TICK_S / blocks))
    return start_s + (key_frame_indices(ticks, count, random) + 0.5) / ticks * (end_s - start_s)


def frames_at(wanted_s: Floats, times_s: Floats, crops: Image) -> Floats:
    """Blend the two crops around each wanted time. Repeats would read as motion that stutters."""
    positions = np.interp(wanted_s, times_s, np.arange(len(times_s)))
    before = positions.astype(np.intp)
    after = np.minimum(before + 1, len(times_s) - 1)
    frames: Floats = crops[before].astype(np.float32)
    frames += (crops[after] - frames) * (positions - before).astype(np.float32)[:, None, None]
    return frames
