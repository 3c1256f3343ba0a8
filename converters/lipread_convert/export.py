"""Convert a Keras function to TFLite graphs of chosen precisions."""

import contextlib
import io
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from lipread.common.arrays import Floats
from lipread.common.tflite import muted_stderr
from lipread_convert.backend import keras, tf

Precision = Literal["float32", "float16", "dynamic", "int8"]
Shapes = Mapping[str, tuple[int | None, ...]]


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Hide TensorFlow's chatter. Blocks cannot be nested."""
    with (
        muted_stderr(),
        contextlib.redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        yield


@dataclass(frozen=True)
class Export:
    """A SavedModel. Writing it costs more than a conversion, so one serves for many."""

    folder: str
    shapes: Shapes
    """The first input takes the data. Any others are recurrent state, and are held at zero."""

    def convert(self, precision: Precision, calibration: Sequence[Floats] = ()) -> bytes:
        with quietly():
            return bytes(self.converter(precision, calibration).convert())

    def converter(self, precision: Precision, calibration: Sequence[Floats] = ()) -> Any:
        converter = tf.lite.TFLiteConverter.from_saved_model(self.folder)
        if precision != "float32":
            converter.optimizations = [tf.lite.Optimize.DEFAULT]
        if precision == "float16":
            converter.target_spec.supported_types = [tf.float16]
        if precision == "int8":
            converter.representative_dataset = lambda: map(self._inputs, calibration)
            converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
            converter.inference_input_type = converter.inference_output_type = tf.int8
        return converter

    def _inputs(self, values: Floats) -> dict[str, Floats]:
        data, *states = self.shapes
        shapes: Any = self.shapes
        return {data: values} | {name: np.zeros(shapes[name], np.float32) for name in states}


@contextlib.contextmanager
def exporting(
    model: keras.Model, function: Callable[..., dict[str, Any]], shapes: Shapes
) -> Iterator[Export]:
    """`function` takes the inputs in `shapes` and uses `model`'s weights."""
    with tempfile.TemporaryDirectory() as folder:
        with quietly():
            archive = keras.export.ExportArchive()
            archive.track(model)
            specs = [tf.TensorSpec(shape, tf.float32, name) for name, shape in shapes.items()]
            archive.add_endpoint("serving_default", function, specs)
            archive.write_out(folder)
        yield Export(folder, shapes)
