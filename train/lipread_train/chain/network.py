"""The word network's MobileNet, under convolutions that reach half a second either way."""

from typing import Any

from lipread.recognise.taught.encoder import CHUNK_FRAMES, VIEW_WH
from lipread_convert.backend import keras, layers, ops
from lipread_train.training.network import activate, mobilenet
from lipread_train.training.phonemes import LOOK_COUNT
from lipread_train.training.recipe import Architecture

_FRAME_SHAPE = (VIEW_WH[1], VIEW_WH[0] // 2, 3)
_UNITS, _REACHES = 192, (5, 7, 9)
_DROPOUT = 0.1


def build_trainee(place_count: int) -> keras.Model:
    stretches = keras.Input((CHUNK_FRAMES, *_FRAME_SHAPE))
    frames = ops.reshape(stretches, (-1, *_FRAME_SHAPE))
    features, places = _layers(frames, place_count, for_export=False)
    looks = layers.Dense(LOOK_COUNT, name="looks")(features)
    return keras.Model(stretches, {"places": places[:, :, 0], "looks": looks[:, :, 0]})


def build_exported(place_count: int) -> keras.Model:
    """The form that is converted: one chunk in, a row of logits for each frame out."""
    frames = keras.Input(_FRAME_SHAPE, CHUNK_FRAMES)
    _, places = _layers(frames, place_count, for_export=True)
    return keras.Model(frames, ops.reshape(places, (CHUNK_FRAMES, place_count)))


def _layers(frames: Any, place_count: int, *, for_export: bool) -> tuple[Any, Any]:
    def pointwise(units: int, name: str, use_bias: bool = False) -> Any:
        if for_export:
            return layers.Conv2D(units, 1, use_bias=use_bias, name=name)
        return layers.Dense(units, use_bias=use_bias, name=name)

    x = mobilenet(frames, CHUNK_FRAMES, Architecture(), for_export)
    x = ops.reshape(x, (-1, CHUNK_FRAMES, 1, x.shape[-1]))
    features = x = activate(pointwise(_UNITS, "head")(x), "head")
    for reach in _REACHES:
        name = f"reach_{reach}"
        mixed = layers.DepthwiseConv2D(
            (reach, 1),
            padding="same",
            use_bias=False,
            depthwise_initializer=keras.initializers.RandomNormal(stddev=0.3),
            depthwise_constraint=keras.constraints.UnitNorm(axis=[0, 1]),
            name=f"{name}_temporal",
        )(x)
        x = x + activate(pointwise(_UNITS, name)(mixed), name)
    return features, pointwise(place_count, "logits", use_bias=True)(layers.Dropout(_DROPOUT)(x))
