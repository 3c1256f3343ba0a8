"""Convert a Keras function to a TFLite graph of a chosen precision."""

import contextlib
import io
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal

import keras
import tensorflow as tf

from lipread.arrays import Floats
from lipread.tflite import muted_stderr

Precision = Literal["float32", "float16", "dynamic", "int8"]
Shapes = Mapping[str, tuple[int | None, ...]]
Calibration = Sequence[Mapping[str, Floats]]


@contextlib.contextmanager
def converter_for(
    model: keras.Model,
    function: Callable[..., dict[str, Any]],
    shapes: Shapes,
    precision: Precision,
    calibration: Calibration = (),
) -> Iterator[Any]:
    """A converter for `function`, which takes the inputs in `shapes` and uses `model`'s weights.

    TensorFlow's chatter is hidden for as long as the converter is in use.
    """
    with (
        tempfile.TemporaryDirectory() as folder,
        muted_stderr(),
        contextlib.redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        archive = keras.export.ExportArchive()
        archive.track(model)
        specs = [tf.TensorSpec(shape, tf.float32, name) for name, shape in shapes.items()]
        archive.add_endpoint("serving_default", function, specs)
        archive.write_out(folder)
        converter = tf.lite.TFLiteConverter.from_saved_model(folder)
        if precision != "float32":
            converter.optimizations = [tf.lite.Optimize.DEFAULT]
        if precision == "float16":
            converter.target_spec.supported_types = [tf.float16]
        if precision == "int8":
            converter.representative_dataset = lambda: iter(calibration)
            converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
            converter.inference_input_type = converter.inference_output_type = tf.int8
        yield converter
