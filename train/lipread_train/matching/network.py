"""The word network's MobileNet, with a head whose rows are compared by their angle."""

from typing import Any

from lipread.recognise.taught.encoder import CHUNK_FRAMES, VIEW_WH
from lipread_convert.backend import keras, layers, ops
from lipread_train.matching.batches import FRAMES
from lipread_train.training.network import activate, mix_in_time, mobilenet
from lipread_train.training.phonemes import LOOK_COUNT
from lipread_train.training.recipe import Architecture

_FRAME_SHAPE = (VIEW_WH[1], VIEW_WH[0] // 2, 3)
_HEAD_UNITS, _ROW_UNITS = 256, 128
_SHARPNESS = 12.0
"""From cosines to logits."""


def build_trainee(sound_count: int) -> keras.Model:
    """Takes stretches in which each even one is the twin of the next."""
    stretches = keras.Input((FRAMES, *_FRAME_SHAPE))
    rows = _rows(ops.reshape(stretches, (-1, *_FRAME_SHAPE)), FRAMES, for_export=False)
    units = layers.UnitNormalization()(ops.reshape(rows, (-1, FRAMES, _ROW_UNITS)))
    twins = ops.flip(ops.reshape(units, (-1, 2, FRAMES, _ROW_UNITS)), axis=1)
    twins = ops.transpose(ops.reshape(twins, (-1, FRAMES, _ROW_UNITS)), (0, 2, 1))
    outputs = {
        "sounds": _SHARPNESS * _prototypes(sound_count, "sound_logits")(units),
        "looks": _SHARPNESS * _prototypes(LOOK_COUNT, "looks")(units),
        "twins": _SHARPNESS * ops.matmul(units, twins),
    }
    return keras.Model(stretches, outputs)


def build_encoder() -> keras.Model:
    """The form that is converted: one chunk in, a row for each frame out."""
    frames = keras.Input(_FRAME_SHAPE, CHUNK_FRAMES)
    rows = _rows(frames, CHUNK_FRAMES, for_export=True)
    return keras.Model(frames, ops.reshape(rows, (CHUNK_FRAMES, _ROW_UNITS)))


def _rows(frames: Any, count: int, *, for_export: bool) -> Any:
    x = mobilenet(frames, count, Architecture(), for_export)
    x = ops.reshape(x, (-1, 1, 1, x.shape[-1]))
    for name in ("head_1", "head_2"):
        mixed = ops.concatenate([x, mix_in_time(x, count, f"{name}_temporal")], axis=-1)
        x = activate(_pointwise(_HEAD_UNITS, name, for_export)(mixed), name)
    return _pointwise(_ROW_UNITS, "rows", for_export)(x)


def _pointwise(units: int, name: str, for_export: bool) -> Any:
    if for_export:
        return layers.Conv2D(units, 1, use_bias=False, name=name)
    return layers.Dense(units, use_bias=False, name=name)


def _prototypes(count: int, name: str) -> Any:
    unit_norm = keras.constraints.UnitNorm(axis=0)
    return layers.Dense(count, use_bias=False, kernel_constraint=unit_norm, name=name)
