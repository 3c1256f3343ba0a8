"""Convert the word network."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import keras
import numpy as np

from lipread.arrays import Floats
from lipread_convert.checks import check_full_int8
from lipread_convert.export import Precision, converter_for


def word_converter(
    network: keras.Model, precision: Precision, calibration: Sequence[Floats] = ()
) -> AbstractContextManager[Any]:
    """`network` takes one clip and the LSTM's initial states; `calibration` holds such clips."""
    clip, *states = network.inputs
    zeros = {f"state_{n}": np.zeros(state.shape, np.float32) for n, state in enumerate(states)}
    shapes = {"key_frames": tuple(clip.shape[1:])} | {name: z.shape for name, z in zeros.items()}

    def run(key_frames: Any, *initial: Any) -> dict[str, Any]:
        return dict(network([keras.ops.expand_dims(key_frames, 0), *initial], training=False))

    samples = [{"key_frames": key_frames} | zeros for key_frames in calibration]
    return converter_for(network, run, shapes, precision, samples)


def convert_words(
    network: keras.Model, precision: Precision = "int8", calibration: Sequence[Floats] = ()
) -> bytes:
    with word_converter(network, precision, calibration) as converter:
        content = bytes(converter.convert())
    if precision == "int8":
        check_full_int8(content)
    return content
