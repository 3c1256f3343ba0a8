"""A small fitted GRU that says, from the cues, how likely each recent tick is to be speech."""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lipread.common.arrays import Floats

JUDGE_FILE = "judge.npz"
HINDSIGHT_TICKS = 20
"""A tick is judged afresh for this long: lips that open may be a word, or may just stay open."""


@dataclass(frozen=True)
class Judge:
    """Each matrix has its bias as a last row."""

    cues: Floats
    inputs: Floats
    recurrent: Floats
    verdicts: Floats

    @classmethod
    @functools.cache
    def from_folder(cls, folder: Path) -> "Judge":
        with np.load(folder / JUDGE_FILE) as arrays:
            return cls(**arrays)

    def first_state(self) -> Floats:
        return np.zeros(len(self.recurrent) - 1, np.float32)

    def step(self, cues: Floats, state: Floats) -> tuple[Floats, Floats]:
        """The chances of the last `HINDSIGHT_TICKS` ticks, oldest first, and the next state."""
        units = len(state)
        new = _dense(np.maximum(_dense(cues, self.cues), 0), self.inputs)
        old = _dense(state, self.recurrent)
        gates = _sigmoid(new[: 2 * units] + old[: 2 * units])
        proposed = np.tanh(new[2 * units :] + gates[units:] * old[2 * units :])
        state = proposed + gates[:units] * (state - proposed)
        return _sigmoid(_dense(state, self.verdicts)), state


def _dense(values: Floats, weights: Floats) -> Floats:
    result: Floats = values.dot(weights[:-1]) + weights[-1]
    return result


def _sigmoid(logits: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return chances
