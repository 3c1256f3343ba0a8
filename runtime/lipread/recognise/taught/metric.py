"""Learn which differences between one person's takes matter."""

from dataclasses import dataclass

import numpy as np

from lipread.common.arrays import Floats, Ints

_AXES = 128
_MOST_ROWS = 3000
_SPREAD_WEIGHT, _SAME_WORD_WEIGHT = 2.5, 2.5
_STRAY_COST = 5.0
"""For pairing steps that are a whole utterance apart."""
_LEVELLING = 0.9
"""How far quiet steps are raised to count like strong ones."""
_OUTSIDE_WEIGHT = 0.1
_TREND_WEIGHT = 1.5


@dataclass(frozen=True)
class Metric:
    axes: Floats
    """The principal axes of the takes' rows, as columns."""
    whitening: Floats
    """Shrinks the directions in which all words vary, and more so those in which one word does."""

    @classmethod
    def from_takes(cls, descriptions: Floats, labels: Ints) -> "Metric":
        """`descriptions` is (take, step, feature), and `labels` numbers each take's word."""
        rows = descriptions.reshape(-1, descriptions.shape[-1])
        axes = _principal_axes(rows[:: 2 * (len(rows) // _MOST_ROWS) + 1])
        projected = _with_trend(descriptions @ axes)
        noise = np.eye(projected.shape[-1]) + _SPREAD_WEIGHT * _scatter(projected)
        noise += _SAME_WORD_WEIGHT * _scatter(_same_word_differences(projected, labels))
        variances, directions = np.linalg.eigh(noise)
        return cls(axes, (directions / np.sqrt(variances)).astype(np.float32))

    def embed(self, descriptions: Floats) -> Floats:
        """Rows whose dot products are likenesses, from about -1 to 1."""
        projected = descriptions @ self.axes
        rows = _with_trend(projected) @ self.whitening
        # What no taught word does still counts against every one of them.
        outside = np.maximum(_energy(descriptions) - _energy(projected), 0)
        energy = _energy(rows) + _OUTSIDE_WEIGHT * outside + 1e-6
        level = _LEVELLING * energy + (1 - _LEVELLING) * energy.mean(axis=-2, keepdims=True)
        embedded: Floats = rows / np.sqrt(level * (energy / level).mean(axis=-2, keepdims=True))
        return embedded


def _with_trend(steps: Floats) -> Floats:
    """Beside each step, where it is heading: an opening mouth is unlike a closing one."""
    return np.concatenate([steps, _TREND_WEIGHT * np.gradient(steps, axis=-2)], axis=-1)


def _energy(rows: Floats) -> Floats:
    energy: Floats = np.einsum("...i,...i", rows, rows)[..., None]
    return energy


def _principal_axes(rows: Floats) -> Floats:
    """By power iteration. Only the space that they span matters, so two rounds will do."""
    axes: Floats = rows[np.linspace(0, len(rows) - 1, min(_AXES, len(rows))).astype(int)].T
    for _ in range(2):
        axes = np.linalg.qr(rows.T @ (rows @ axes))[0]
    return axes


def _scatter(values: Floats) -> Floats:
    """With a mean variance of 1, whatever the scale of the values."""
    rows = values.reshape(-1, values.shape[-1])
    scatter = rows.T @ rows
    scaled: Floats = scatter * len(scatter) / (np.trace(scatter) + 1e-9)
    return scaled


def _same_word_differences(takes: Floats, labels: Ints) -> Floats:
    """Each step, less the most similar nearby step in each of the next few takes of its word."""
    same = np.triu(labels[:, None] == labels, 1)
    first, second = np.nonzero(same & (same.cumsum(axis=1, dtype=np.int16) <= 3))
    units = takes / np.sqrt(_energy(takes) + 1e-9)
    when = np.linspace(0, 1, takes.shape[1], dtype=np.float32)
    likeness = units[first] @ units[second].transpose(0, 2, 1)
    partners = (likeness - _STRAY_COST * (when[:, None] - when) ** 2).argmax(axis=2)
    differences: Floats = takes[first] - takes[second[:, None], partners]
    return differences
