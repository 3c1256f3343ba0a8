"""From a split data set to a bundle on disk."""

import dataclasses
import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import log_softmax
from tqdm import tqdm

from lipread.common.errors import LipreadError
from lipread.common.numbers import DIGITS
from lipread.recognise.words.bundle import Bundle
from lipread.recognise.words.confidence import Thresholds
from lipread_convert.backend import keras, tf
from lipread_train.data.provenance import Provenance, clip_key
from lipread_train.data.samples import Sample
from lipread_train.data.splits import Split
from lipread_train.training import bundling
from lipread_train.training.batches import Batches
from lipread_train.training.calibration import calibrate, can_validate
from lipread_train.training.checkpoints import Checkpoint, History
from lipread_train.training.crossval import cross_validate
from lipread_train.training.network import build_network, copy_weights
from lipread_train.training.optimise import compile_network, train_epochs
from lipread_train.training.recipe import Recipe

_MOST_TO_VALIDATE = 640


def fit_bundle(
    split: Split,
    recipe: Recipe,
    out: Path,
    *,
    base: Bundle | None = None,
    false_accepts: float | None = None,
    threshold: float = 0.6,
    source: dict[str, Any] | None = None,
    devices: Sequence[str] | None = None,
) -> Bundle:
    """Train, from `base` if given, and write the bundle. The same call resumes a stopped run.

    The threshold is set for the share of `false_accepts`, or without one is `threshold`.
    `source` is recorded with the data's description. `devices` defaults to every GPU, or the CPU.
    """
    bundling.check_replaceable(out)
    trained = [sample for sample in split.train if sample.clip.word not in recipe.withheld_words]
    words = tuple(sorted({sample.clip.word for sample in trained}))
    is_grid = all(sample.clip.in_sentence for sample in split.train)
    active = DIGITS if is_grid and set(DIGITS) <= set(words) else words
    out = out.resolve()
    checkpoint = Checkpoint(out.with_name(f"{out.name}.checkpoint"), _run_id(split, recipe, base))
    strategy = _strategy(devices)

    def start(recipe: Recipe) -> tuple[keras.Model, keras.Model]:
        keras.utils.set_random_seed(recipe.seed)
        with strategy.scope():
            network = build_network(recipe, len(words))
            if base:
                _start_from(base, network, words)
            return network, compile_network(network, recipe)

    network, model = start(recipe)
    history = checkpoint.restore(model)
    if len(history) < recipe.epochs:
        progress = _Progress(recipe, history, split.validation, words, checkpoint)
        batches = Batches(split.train, words, active, recipe, split.negatives.train)
        try:
            train_epochs(model, batches, recipe, len(history), [progress])
        finally:
            progress.bar.close()

    calibration = bundling.calibration_samples(trained, recipe.seed)
    training = {
        "recipe": dataclasses.asdict(recipe),
        "parameters": network.count_params(),
        "data": _describe(split, base) | (source or {}),
        "history": history,
    }
    bundle = Bundle(
        out,
        words,
        active,
        recipe.preprocessing,
        Thresholds(threshold),
        bundling.quantised(network, recipe, calibration),
        training,
    )
    if false_accepts is not None:
        crossed = None
        if not can_validate(split, active):
            crossed = cross_validate(lambda short: start(short)[1], split, words, recipe)
        bundle = calibrate(bundle, split, false_accepts, crossed)
    inherited = Provenance.from_bundle(base).trained if base else frozenset()
    provenance = Provenance(
        inherited | split.units(split.train) | frozenset(map(clip_key, split.negatives.train)),
        split.units(split.validation) | frozenset(map(clip_key, split.negatives.validation)),
        frozenset(map(clip_key, calibration)),
    )
    bundling.save_bundle(bundle, network, provenance)
    checkpoint.remove()
    return bundle


class _Progress(keras.callbacks.Callback):  # type: ignore[misc]
    """Shows the time left, and after each epoch validates and saves."""

    def __init__(
        self,
        recipe: Recipe,
        history: History,
        validation: Sequence[Sample],
        words: Sequence[str],
        checkpoint: Checkpoint,
    ) -> None:
        super().__init__()
        self._recipe, self._history, self._checkpoint = recipe, history, checkpoint
        known = [sample for sample in validation if sample.clip.word in words]
        known = known[:: len(known) // _MOST_TO_VALIDATE + 1]
        self._inputs = bundling.network_inputs(known, recipe)
        self._said = [words.index(sample.clip.word) for sample in known]
        steps = recipe.steps_per_epoch
        label = f"Resuming after epoch {len(history)}" if history else "Training"
        self.bar = tqdm(desc=label, total=recipe.steps, initial=len(history) * steps, mininterval=2)

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        self.bar.update()

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        figures = {"loss": logs["logits_loss"], "accuracy": logs["logits_accuracy"]}
        if not figures["loss"] < float("inf"):
            raise LipreadError("training diverged; lower the learning_rate with --set")
        figures |= self._validate() if self._said else {}
        rounded = {name: round(float(value), 4) for name, value in figures.items()}
        self._history.append({"epoch": epoch + 1} | rounded)
        self._checkpoint.save(self.model, self._history)
        self.bar.set_postfix(self._history[-1])

    def _validate(self) -> dict[str, float]:
        logits = np.array(bundling.float_logits(self.model, self._inputs, self._recipe))
        said = self._said
        return {
            "val_loss": -log_softmax(logits, axis=1)[np.arange(len(said)), said].mean(),
            "val_accuracy": (logits[:, :-1].argmax(axis=1) == said).mean(),
        }


def gpu_names() -> list[str]:
    return [gpu.name for gpu in tf.config.list_logical_devices("GPU")]


def _strategy(devices: Sequence[str] | None) -> tf.distribute.Strategy:
    devices = devices or gpu_names()
    if len(devices) > 1:
        return tf.distribute.MirroredStrategy(devices)
    return tf.distribute.get_strategy()


def _start_from(base: Bundle, network: keras.Model, words: Sequence[str]) -> None:
    """Take all of `base`'s weights, and of its last layer those for the classes in common."""
    source = bundling.load_network(base)
    copy_weights(source, network, skip=("logits",))
    old_columns = [base.words.index(word) for word in words if word in base.words] + [-1]
    new_columns = [index for index, word in enumerate(words) if word in base.words] + [-1]
    weights = network.get_layer("logits").get_weights()
    for new, old in zip(weights, source.get_layer("logits").get_weights(), strict=True):
        new[..., new_columns] = old[..., old_columns]
    network.get_layer("logits").set_weights(weights)


def _describe(split: Split, base: Bundle | None) -> dict[str, Any]:
    speakers = Counter(sample.clip.speaker for sample in split.train)
    if base:
        # A held-out speaker is not unseen if the base model was trained on them.
        was_trained_on = Provenance.from_bundle(base).was_trained_on
        speakers.update({s.clip.speaker: 0 for s in split.test if was_trained_on(s)})
    return {
        "clips": len(split.train),
        "negatives": len(split.negatives.train),
        "speakers": sorted(speakers),
        "fine_tuned": bool(base),
    }


def _run_id(split: Split, recipe: Recipe, base: Bundle | None) -> str:
    trained = (*split.train, *split.negatives.train)
    clips = [(s.digest, s.clip.word, s.clip.speaker, s.start_s, s.end_s) for s in trained]
    described = repr((recipe, clips)).encode()
    return hashlib.sha256(described + (base.network if base else b"")).hexdigest()
