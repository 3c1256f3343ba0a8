"""Train one stage of the chain network, and convert it."""

from contextlib import AbstractContextManager
from pathlib import Path

from lipread.common.tflite import Graph
from lipread.recognise.words.bundle import Bundle
from lipread_convert.backend import keras
from lipread_convert.checks import check_full_int8
from lipread_convert.export import Export, exporting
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
    calibration = [chunk for number in range(_CALIBRATION_BATCHES) for chunk in batches[number][0]]
    with _exporting(trainee) as export:
        content = export.convert("int8", calibration)
    check_full_int8(content)
    return content


def in_float(bundle: Bundle) -> bytes:
    assert bundle.chain
    trainee = build_trainee(Graph(bundle.chain.network).output_shapes["places"][-1].item())
    trainee.load_weights(bundle.folder / WEIGHTS_FILE)
    with _exporting(trainee) as export:
        return export.convert("float32")


def _exporting(trainee: keras.Model) -> AbstractContextManager[Export]:
    exported = build_exported(trainee.output["places"].shape[-1])
    copy_weights(trainee, exported)
    shapes = {"frames": tuple(exported.input.shape)}
    return exporting(exported, lambda x: {"places": exported(x, training=False)}, shapes)
