"""Stand in for a validation set: short runs of the recipe, each without a third of the takes."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from tqdm import tqdm

from lipread.common.arrays import Floats
from lipread_convert.backend import keras
from lipread_train.data.samples import Sample
from lipread_train.data.splits import Split
from lipread_train.training.batches import Batches
from lipread_train.training.bundling import float_logits, network_inputs
from lipread_train.training.checkpoints import state_of
from lipread_train.training.optimise import train_epochs
from lipread_train.training.recipe import Recipe

_FOLDS = 3
_STEP_SHARE = 0.5
"""At a quarter, a network is still so unsure that it misses half of its words."""


def cross_validate(
    new_model: Callable[[Recipe], keras.Model], split: Split, words: Sequence[str], recipe: Recipe
) -> dict[Sample, Floats]:
    """The logits for each training clip, from the run that went without it."""
    short = replace(recipe, epochs=1, steps_per_epoch=max(1, round(_STEP_SHARE * recipe.steps)))
    samples = [sample for sample in split.train if sample.clip.word in words]
    if not (folds := deal_takes(samples)):
        return {}
    # One model serves every fold, since tracing it takes as long as forty steps.
    model = new_model(short)
    start = [variable.numpy() for variable in state_of(model)]
    logits: dict[Sample, Floats] = {}
    with tqdm(desc="Cross-validating", total=len(folds) * short.steps, mininterval=2) as bar:
        progress = keras.callbacks.LambdaCallback(
            on_train_batch_end=lambda batch, logs: bar.update()
        )
        for fold in folds:
            for variable, values in zip(state_of(model), start, strict=True):
                variable.assign(values)
            trained = [sample for sample in samples if sample not in fold]
            batches = Batches(trained, words, words, short, split.negatives.train)
            train_epochs(model, batches, short, 0, [progress])
            found = float_logits(model, network_inputs(fold, recipe), recipe)
            logits |= zip(fold, found, strict=True)
    return logits


def deal_takes(samples: Sequence[Sample]) -> list[list[Sample]]:
    """Each word's takes go to the folds in turn. A word's only take is in none."""
    totals = Counter(sample.clip.word for sample in samples)
    dealt: Counter[str] = Counter()
    folds: list[list[Sample]] = [[] for _ in range(_FOLDS)]
    for sample in samples:
        if totals[word := sample.clip.word] > 1:
            folds[dealt[word] % _FOLDS].append(sample)
            dealt[word] += 1
    return [fold for fold in folds if fold]
