"""Describe an utterance as a fixed number of steps: its sounds, its edges and their flow."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from lipread.common.arrays import Floats
from lipread.recognise.taught.encoder import FRAME_S, VIEW_WH, Encoder
from lipread.recognise.taught.pooling import pool
from lipread.recognise.taught.registration import Reference
from lipread.recognise.taught.views import small_logs, still_views
from lipread.recognise.words.keyframes import frames_at
from lipread.segment.utterance import CONTEXT_S, Utterance

_EDGE_CELLS_WH, _FLOW_CELLS_WH = (8, 8), (8, 6)
_DIRECTIONS = np.linspace(0, 2 * np.pi, 8, endpoint=False, dtype=np.float32)[:, None, None]
_FLOW_WEIGHT, _SOUNDS_WEIGHT = 0.7, 0.55
_MARGIN_S, _SEEN_MARGIN_S = 0.18, 0.08
_PACE_BY_CHANGE = 0.85
"""Steps are spaced this much by change and the rest by time, so that rest gets few of them."""


class Description(NamedTuple):
    """Of one utterance, or of several stacked."""

    details: Floats
    """A row for each step, for a profile's own metric. With the mean row go pose and light."""
    sounds: Floats
    """The encoder's row for each step, of length 1. These mean the same in every profile."""
    duration_s: Floats

    @classmethod
    def stack(cls, descriptions: Iterable["Description"]) -> "Description":
        return cls(*map(np.stack, zip(*descriptions, strict=True)))

    def at(self, which: int | Floats) -> "Description":
        return Description(*(part[which] for part in self))


def steps_for(longest_s: float) -> int:
    """Enough steps that the longest take loses no syllable."""
    return 8 * int(np.clip(round(1.5 * longest_s), 3, 8))


def describe(
    utterance: Utterance, reference: Reference, encoder: Encoder, steps: int
) -> Description:
    utterance = _without_far_context(utterance)
    views = still_views(utterance, reference.locate(utterance))
    small = small_logs(views)
    # Under the logarithm, uneven light is a smooth term that would tilt every gradient.
    small -= cv2.GaussianBlur(small.mean(axis=0), (0, 0), 1.4, borderType=cv2.BORDER_REPLICATE)
    steps_s = _step_times(utterance, small, steps)
    frames = frames_at(steps_s, utterance.times_s, small)
    across = frames[:, 1:-1, 2:] - frames[:, 1:-1, :-2]
    down = frames[:, 2:, 1:-1] - frames[:, :-2, 1:-1]
    onward = np.gradient(frames[:, 1:-1, 1:-1], axis=0)
    edges, flow = _edges(across, down), _flow(across, down, onward)

    ticks_s = np.arange(utterance.start_s - CONTEXT_S, utterance.end_s + CONTEXT_S, FRAME_S)
    seen = np.stack([cv2.resize(view, VIEW_WH) for view in views])
    encoded = encoder(frames_at(ticks_s, utterance.times_s, seen))
    rows = frames_at(steps_s, ticks_s, encoded[:, None])[:, 0]
    return Description(
        np.hstack(
            [_changes(edges), _FLOW_WEIGHT * _changes(flow), _SOUNDS_WEIGHT * _changes(rows)]
        ),
        rows / (np.linalg.norm(rows, axis=1, keepdims=True) + np.float32(1e-6)),
        np.array(utterance.end_s - utterance.start_s),
    )


def _without_far_context(utterance: Utterance) -> Utterance:
    """A tightly cut take has none, and must look like the same word in a stream."""
    reach_s = utterance.start_s - _SEEN_MARGIN_S, utterance.end_s + _SEEN_MARGIN_S
    first, last = np.searchsorted(utterance.times_s, reach_s)
    kept = slice(first, last) if first < last else slice(None)
    return replace(utterance, times_s=utterance.times_s[kept], crops=utterance.crops[kept])


def _step_times(utterance: Utterance, frames: Floats, steps: int) -> Floats:
    # Past its ends, an utterance's first and last frames are held.
    start_s, end_s = utterance.start_s - _MARGIN_S, utterance.end_s + _MARGIN_S
    ticks_s = np.linspace(start_s, end_s, 3 * steps // 2 + 1)
    coarse = frames_at(ticks_s, utterance.times_s, pool(frames, (6, 6)))
    change = np.diff(coarse, axis=0).std(axis=(1, 2))
    pace = _PACE_BY_CHANGE * change / (change.mean() + 1e-9) + 1 - _PACE_BY_CHANGE
    progress = np.concatenate([[0], np.cumsum(pace) / pace.sum()])
    return np.interp((np.arange(steps) + 0.5) / steps, progress, ticks_s)


def _edges(across: Floats, down: Floats) -> Floats:
    """A histogram of gradient directions for each cell."""
    across, down = across[:, None], down[:, None]
    facing = np.maximum(np.cos(_DIRECTIONS) * across + np.sin(_DIRECTIONS) * down, 0)
    cells = pool(facing * facing * facing / (across**2 + down**2 + 1e-9), _EDGE_CELLS_WH)
    shares: Floats = np.sqrt(cells / (cells.mean(axis=(0, 1)) + cells.mean() / 2 + 1e-9))
    return shares


def _flow(across: Floats, down: Floats, onward: Floats) -> Floats:
    """Lucas-Kanade flow for each cell, less that of the whole head."""
    products = [across * across, across * down, down * down, across * onward, down * onward]
    xx, xy, yy, xt, yt = pool(np.stack(products), _FLOW_CELLS_WH)
    damping = 0.3 * (xx + yy).mean() + 1e-9
    xx, yy = xx + damping, yy + damping
    flow = np.stack([yy * xt - xy * yt, xx * yt - xy * xt], axis=1) / (xx * yy - xy * xy)[:, None]
    relative: Floats = flow - flow.mean(axis=(2, 3), keepdims=True)
    return relative


def _changes(values: Floats) -> Floats:
    rows = (values - values.mean(axis=0)).reshape(len(values), -1)
    scaled: Floats = rows / np.float32(np.linalg.norm(rows) / len(rows) ** 0.5 + 1e-4)
    return scaled
