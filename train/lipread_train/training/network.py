"""MobileNetV1, an LSTM with attention, and two dense layers."""

from typing import Any

from lipread_convert.backend import keras, layers, ops
from lipread_train.papers.rivals import rival_encoder
from lipread_train.training.normalise import FusedBatchNorm
from lipread_train.training.phonemes import LOOK_COUNT
from lipread_train.training.recipe import Architecture, Recipe

# Filters and stride of MobileNetV1's 13 blocks, at width 1.
_BLOCKS = [
    (64, 1),
    (128, 2),
    (128, 1),
    (256, 2),
    (256, 1),
    (512, 2),
    *[(512, 1)] * 5,
    (1024, 2),
    (1024, 1),
]
_MEAN_ACTIVATION = 0.4
"""What a ReLU makes of a standard normal, on average."""
_FEATURE_NOISE = 0.1


def build_network(recipe: Recipe, word_count: int, *, for_export: bool = False) -> keras.Model:
    """Outputs `logits`, `sequence`, `features` and, for training alone, `looks`.

    For export the batch is one clip, the LSTM is unrolled and its initial state is an input:
    the only form that converts to int8 reliably. Both forms hold the same weights.
    """
    architecture = recipe.architecture
    batch_size = 1 if for_export else None
    clips = keras.Input(recipe.preprocessing.input_shape, batch_size, name="clips")
    # Time is folded into the batch; TimeDistributed would repeat every op for each frame.
    frame_count = recipe.preprocessing.frames
    frames = ops.reshape(clips, (-1, *clips.shape[2:]))
    if architecture.encoder == "mobilenet":
        encoded = mobilenet(frames, frame_count, architecture, for_export)
    else:
        encoded = rival_encoder(frames, architecture)
    features = ops.reshape(encoded, (-1, frame_count, encoded.shape[-1]))

    lstm = layers.LSTM(architecture.lstm_units, return_sequences=True, unroll=True, name="lstm")
    if architecture.bidirectional:
        lstm = layers.Bidirectional(lstm, name="bilstm")
    state_count = (4 if architecture.bidirectional else 2) if for_export else 0
    states = [keras.Input((architecture.lstm_units,), 1) for _ in range(state_count)]
    sequence = lstm(
        layers.Dropout(architecture.dropout / 2)(features), initial_state=states or None
    )

    summary = _summarise(sequence, architecture)
    summary = layers.Dropout(architecture.dropout)(summary)
    hidden = layers.Dense(architecture.dense_units, activation="relu", name="hidden")(summary)
    outputs = {
        # The runtime takes the softmax, since in int8 it would round unlikely words to zero.
        "logits": layers.Dense(word_count + 1, name="logits")(hidden),
        "sequence": sequence,
        "features": features,
    }
    if not for_export:
        outputs["looks"] = layers.Dense(LOOK_COUNT, name="looks")(features)
    return keras.Model([clips, *states] if states else clips, outputs)


def copy_weights(source: keras.Model, target: keras.Model, skip: tuple[str, ...] = ()) -> None:
    for layer in target.layers:
        if layer.weights and layer.name not in skip:
            pairs = zip(source.get_layer(layer.name).get_weights(), layer.weights, strict=True)
            layer.set_weights([values.reshape(weight.shape) for values, weight in pairs])


def _summarise(sequence: Any, architecture: Architecture) -> Any:
    if architecture.attention:
        scores = layers.Dense(1, use_bias=False, name="attention")(sequence)
        weights = layers.Softmax()(layers.Flatten()(scores))
        return ops.sum(sequence * ops.expand_dims(weights, -1), axis=1)
    if not architecture.bidirectional:
        return sequence[:, -1]
    # Each direction's last state, which for the backward one stands at the first frame.
    units = architecture.lstm_units
    return ops.concatenate([sequence[:, -1, :units], sequence[:, 0, units:]], axis=-1)


def mobilenet(x: Any, frame_count: int, architecture: Architecture, for_export: bool) -> Any:
    stem = layers.Conv2D(round(32 * architecture.width), 3, 2, "same", use_bias=False, name="stem")
    x = activate(stem(x), "stem")
    for number, (filters, stride) in enumerate(_BLOCKS[: architecture.depth], start=1):
        name = f"depthwise_{number}"
        x = _depthwise(3, stride, name)(x)
        if architecture.depthwise_relu:
            x = activate(x, name)
        if number in architecture.temporal_blocks:
            x = mix_in_time(x, frame_count, f"temporal_{number}")
        name, channels = f"pointwise_{number}", round(filters * architecture.width)
        # The same sums either way: a matrix trains faster, and a convolution converts better.
        if for_export:
            x = layers.Conv2D(channels, 1, use_bias=False, name=name)(x)
        else:
            x = layers.Dense(channels, use_bias=False, name=name)(x)
        x = activate(x, name)
    x = layers.GlobalAveragePooling2D()(x)
    # Noise in training keeps the LSTM from relying on differences that int8 would round away.
    x = layers.GaussianNoise(_FEATURE_NOISE)(x)
    # Features that are all positive drive its gates far past what int8 can resolve.
    return x - _MEAN_ACTIVATION


def _depthwise(size: int | tuple[int, int], stride: int, name: str, **options: Any) -> Any:
    # int8 gives a tensor one scale, so no channel may be much quieter than the others.
    unit_norm = keras.constraints.UnitNorm(axis=[0, 1])
    return layers.DepthwiseConv2D(
        size, stride, "same", use_bias=False, depthwise_constraint=unit_norm, name=name, **options
    )


def mix_in_time(x: Any, frame_count: int, name: str) -> Any:
    """A depthwise convolution over time, in the four dimensions that TFLite runs fast."""
    _, height, width, channels = x.shape
    x = ops.reshape(x, (-1, frame_count, height * width, channels))
    spread = keras.initializers.RandomNormal(stddev=0.5)
    x = _depthwise((3, 1), 1, name, depthwise_initializer=spread)(x)
    return ops.reshape(x, (-1, height, width, channels))


def activate(x: Any, name: str) -> Any:
    return layers.ReLU(6.0)(FusedBatchNorm(momentum=0.95, name=f"{name}_norm")(x))
