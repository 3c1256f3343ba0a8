"""Train the matching encoder: on GRID, then with Javanese speakers too, and convert it."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import numpy as np

from lipread.common.arrays import Floats
from lipread.recognise.taught.encoder import CHUNK_FRAMES, ENCODER_FILE
from lipread.recognise.words.bundle import Bundle
from lipread_convert.backend import keras
from lipread_convert.checks import check_full_int8
from lipread_convert.export import Export, exporting
from lipread_train.data.sentences import Sentence, speaker_chances
from lipread_train.matching.batches import Batches
from lipread_train.matching.network import build_encoder, build_trainee
from lipread_train.matching.sounds import Sounds
from lipread_train.training.bundling import load_network
from lipread_train.training.frame_fitting import fit_frames
from lipread_train.training.network import copy_weights
from lipread_train.training.recipe import Recipe

WEIGHTS_FILE = "encoder.weights.h5"
_TRAINEE_FILE = "trainee.weights.h5"
_ON_GRID = Recipe(epochs=30, steps_per_epoch=200, learning_rate=4e-3)
_ON_BOTH = Recipe(epochs=12, steps_per_epoch=200, learning_rate=3e-3, seed=1)
_JAVANESE_SHARE = 0.5
_LOSS_WEIGHTS = {"sounds": 1.0, "looks": 0.5, "twins": 1.0}
_CALIBRATION_BATCHES = 10


def train_on_grid(grid: Sequence[Sentence], sounds: Sounds, folder: Path) -> None:
    """Starts from the word network's MobileNet, which has seen GRID alone."""
    trainee, words = build_trainee(sounds.count), load_network(Bundle.from_folder(None))
    shared = {layer.name for layer in words.layers} - {"looks"}
    copy_weights(words, trainee, tuple({layer.name for layer in trainee.layers} - shared))
    _train(trainee, Batches(grid, speaker_chances(grid), sounds, _ON_GRID.seed), _ON_GRID, folder)


def train_on_both(
    grid: Sequence[Sentence],
    javanese: Sequence[Sentence],
    sounds: Sounds,
    start: Path,
    folder: Path,
) -> None:
    """`start` is the folder that `train_on_grid` filled."""
    trainee = build_trainee(sounds.count)
    trainee.load_weights(start / _TRAINEE_FILE)
    chances = np.concatenate(
        [(1 - _JAVANESE_SHARE) * speaker_chances(grid), _JAVANESE_SHARE * speaker_chances(javanese)]
    )
    _train(trainee, Batches([*grid, *javanese], chances, sounds, _ON_BOTH.seed), _ON_BOTH, folder)


def _train(trainee: keras.Model, batches: Batches, recipe: Recipe, folder: Path) -> None:
    fit_frames(trainee, batches.__getitem__, _LOSS_WEIGHTS, recipe, folder)
    trainee.save_weights(folder / _TRAINEE_FILE)
    encoder = build_encoder()
    copy_weights(trainee, encoder)
    encoder.save_weights(folder / WEIGHTS_FILE)
    (folder / ENCODER_FILE).write_bytes(_quantised(encoder, batches))


def exporting_encoder(encoder: keras.Model) -> AbstractContextManager[Export]:
    shapes = {"frames": tuple(encoder.input.shape)}
    return exporting(encoder, lambda x: {"rows": encoder(x, training=False)}, shapes)


def _quantised(encoder: keras.Model, batches: Batches) -> bytes:
    calibration: list[Floats] = [
        stretch.take(np.arange(CHUNK_FRAMES), 0, mode="clip")
        for number in range(_CALIBRATION_BATCHES)
        for stretch in batches[number][0]
    ]
    with exporting_encoder(encoder) as export:
        content = export.convert("int8", calibration)
    check_full_int8(content)
    return content
