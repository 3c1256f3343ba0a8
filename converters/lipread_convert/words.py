"""Convert the word network."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from lipread.common.arrays import Floats
from lipread_convert.backend import keras
from lipread_convert.checks import check_full_int8
from lipread_convert.export import Export, Precision, exporting


def exporting_words(network: keras.Model) -> AbstractContextManager[Export]:
    """`network` takes one clip and the LSTM's initial states."""
    clip, *states = network.inputs
    shapes = {"key_frames": tuple(clip.shape[1:])}
    shapes |= {f"state_{number}": tuple(state.shape) for number, state in enumerate(states)}

    def run(key_frames: Any, *initial: Any) -> dict[str, Any]:
        return dict(network([keras.ops.expand_dims(key_frames, 0), *initial], training=False))

    return exporting(network, run, shapes)


def convert_words(
    network: keras.Model, precision: Precision = "int8", calibration: Sequence[Floats] = ()
) -> bytes:
    """`calibration` holds network inputs, a clip each."""
    with exporting_words(network) as export:
        content = export.convert(precision, calibration)
    if precision == "int8":
        check_full_int8(content)
    return content
