"""Train one stage of the chain network, and convert it."""

from pathlib import Path

from lipread_convert.backend import keras
from lipread_convert.checks import check_full_int8
from lipread_convert.export import exporting
from lipread_train.chain.batches import Batches
from lipread_train.chain.network import build_exported, build_trainee
from lipread_train.training.frame_fitting import fit_frames
from lipread_train.training.network import copy_weights
from lipread_train.training.recipe import Recipe

WEIGHTS_FILE = "chain.weights.h5"
_CALIBRATION_BATCHES = 10


def train(batches: Batches, recipe: Recipe, folder: Path, start: Path | None = None) -> keras.Model:
    """From the weights in the folder `start`, if it is given. A stopped run goes on."""
    _, targets = batches[0]
    keras.utils.set_random_seed(recipe.seed)
    trainee = build_trainee(targets["places"].shape[-1])
    if start:
        trainee.load_weights(start / WEIGHTS_FILE)
    loss_weights = {"places": 1.0, "looks": recipe.phoneme_weight}
    fit_frames(trainee, batches.__getitem__, loss_weights, recipe, folder)
    trainee.save_weights(folder / WEIGHTS_FILE)
    return trainee


def quantised(trainee: keras.Model, batches: Batches) -> bytes:
    exported = build_exported(trainee.output["places"].shape[-1])
    copy_weights(trainee, exported)
    calibration = [chunk for number in range(_CALIBRATION_BATCHES) for chunk in batches[number][0]]
    shapes = {"frames": tuple(exported.input.shape)}
    with exporting(exported, lambda x: {"places": exported(x, training=False)}, shapes) as export:
        content = export.convert("int8", calibration)
    check_full_int8(content)
    return content
