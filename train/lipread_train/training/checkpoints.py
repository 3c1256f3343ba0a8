"""Save a run after each epoch, and pick it up again."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from lipread.common.files import private_file
from lipread_convert.backend import keras

History = list[dict[str, float]]


class Checkpoint:
    """`run_id` stands for the recipe and data. A checkpoint of another run is ignored."""

    def __init__(self, file: Path, run_id: str) -> None:
        self._file, self._run_id = file, run_id

    def save(self, model: keras.Model, history: History) -> None:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with private_file(self._file) as file:
            values = [variable.numpy() for variable in state_of(model)]
            np.savez(file, *values, run_id=self._run_id, history=json.dumps(history))

    def restore(self, model: keras.Model) -> History:
        """The epochs that are already done."""
        if not self._file.exists():
            return []
        with np.load(self._file) as saved:
            if saved["run_id"] != self._run_id:
                return []
            for index, variable in enumerate(state_of(model)):
                variable.assign(saved[f"arr_{index}"])
            history: History = json.loads(str(saved["history"]))
        return history

    def remove(self) -> None:
        self._file.unlink(missing_ok=True)


def state_of(model: keras.Model) -> list[Any]:
    """Weights, dropout's random state and the optimiser's moments: all that a resume needs."""
    return [*model.variables, *model.optimizer.variables]
