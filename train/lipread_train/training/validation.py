"""Check a float network on clips that it does not train on."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from lipread.common.arrays import Floats, Ints
from lipread.recognise.words.confidence import Thresholds
from lipread_convert.backend import keras
from lipread_train.data.samples import Sample
from lipread_train.training.bundling import network_inputs
from lipread_train.training.recipe import Recipe

_MOST_CLIPS = 640
_BATCH_SIZE = 64
_TEMPERATURES = (0.85, 2.0)
"""A few easy clips would argue for any sharpening, and that makes wrong words confident too."""
_CONFIDENCE = 0.6


class Validation:
    def __init__(self, samples: Sequence[Sample], words: Sequence[str], recipe: Recipe) -> None:
        known = [sample for sample in samples if sample.clip.word in words]
        self._samples = known[:: len(known) // _MOST_CLIPS + 1]
        self._inputs = np.array(network_inputs(self._samples, recipe))
        self._classes = np.array([words.index(sample.clip.word) for sample in self._samples])

    def measure(self, model: keras.Model) -> dict[str, float]:
        if not self._samples:
            return {}
        logits = self._logits(model)
        right = logits[:, :-1].argmax(axis=1) == self._classes
        return {"val_loss": _log_loss(logits, self._classes), "val_accuracy": float(right.mean())}

    def thresholds(self, model: keras.Model) -> Thresholds:
        if not self._samples:
            return Thresholds(_CONFIDENCE)
        logits = self._logits(model)
        best = minimize_scalar(
            lambda temperature: _log_loss(logits / temperature, self._classes), bounds=_TEMPERATURES
        )
        return Thresholds(_CONFIDENCE, round(float(best.x), 3))

    def _logits(self, model: keras.Model) -> Floats:
        logits: Floats = model.predict(self._inputs, _BATCH_SIZE, verbose=0)["logits"]
        return logits


def _log_loss(logits: Floats, classes: Ints) -> float:
    return float(-log_softmax(logits, axis=1)[np.arange(len(classes)), classes].mean())
