"""Train and measure the networks."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lipread.reader import LipReader
from lipread.recognise.words.bundle import Bundle
from lipread_convert.backend import tf
from lipread_train.data.samples import Sample
from lipread_train.data.splits import Split
from lipread_train.measure.comparison.results import Outcome, Result, file_to_word_s, outcomes
from lipread_train.measure.timer import median_s
from lipread_train.papers.presets import FULL_INPUT
from lipread_train.training.bundling import load_network, network_inputs, recipe_of
from lipread_train.training.fitting import fit_bundle
from lipread_train.training.network import build_network
from lipread_train.training.presets import PRESETS, choose_recipe
from lipread_train.training.recipe import Recipe, changed


def train(
    preset: str, split: Split, out: Path, changes: dict[str, Any], base: Bundle | None = None
) -> tuple[Bundle, Result]:
    recipe = choose_recipe(preset, recipe_of(base) if base else None, len(split.train), changes)
    began_s = time.process_time()
    bundle = fit_bundle(split, recipe, out, base=base)
    return bundle, {"training_s": time.process_time() - began_s, "description": describe(bundle)}


def describe(bundle: Bundle) -> str:
    recipe, training = recipe_of(bundle), bundle.training
    start = "fine-tuned" if training["data"]["fine_tuned"] else "from scratch"
    return (
        f"width {recipe.architecture.width:g}, {recipe.preprocessing.width} x "
        f"{recipe.preprocessing.height} px, {training['parameters'] / 1e6:.2f} M parameters; "
        f"{recipe.epochs * recipe.steps_per_epoch} steps {start} on {len(bundle.words)} words"
    )


def read_clips(bundle: Bundle, samples: Sequence[Sample], words: Sequence[str]) -> list[Outcome]:
    """In int8, through the runtime."""
    reader = LipReader(bundle.folder, words=[word for word in words if word in bundle.words])
    return outcomes(samples, [reader.read_utterance(sample.utterance()) for sample in samples])


def measure(bundle: Bundle, test: Sequence[Sample], words: Sequence[str], mouth: bool) -> Result:
    known = [word for word in words if word in bundle.words]
    inputs = np.array(network_inputs(test, recipe_of(bundle)))
    logits = load_network(bundle).predict(inputs, 4, verbose=0)["logits"]
    best = logits[:, [bundle.words.index(word) for word in known]].argmax(axis=1)
    reader = LipReader(bundle.folder)
    return {
        "outcomes": read_clips(bundle, test, words),
        "float_right": [known[index] == s.clip.word for index, s in zip(best, test, strict=True)],
        "history": bundle.training["history"],
        "file_to_word_s": file_to_word_s(
            lambda path, timing: reader.read(path, timing.start_s, timing.end_s, mouth), test
        ),
    }


def full_recipe(preset: str) -> Recipe:
    return changed(changed(Recipe(), PRESETS[preset]), {"preprocessing": FULL_INPUT})


def size_and_time(recipe: Recipe, word_count: int) -> Result:
    """Of the float network alone, on one clip. Neither depends on the weights' values."""
    network = build_network(recipe, word_count, for_export=True)
    inputs = [tf.ones(entry.shape) for entry in network.inputs]
    run = tf.function(lambda values: network(values, training=False))
    return {
        "parameters": network.count_params(),
        "network_s": median_s(lambda: run(inputs)["logits"].numpy(), 3),
    }
