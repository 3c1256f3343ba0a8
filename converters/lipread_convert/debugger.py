"""Measure the noise that int8 adds in each layer, with TFLite's quantisation debugger."""

import csv
import io
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lipread.common.arrays import Floats, Ints
from lipread.common.tflite import dequantise
from lipread_convert.backend import tf
from lipread_convert.export import Export, quietly

_HIGHEST_DB = 100.0


class LayerNoise(NamedTuple):
    layer: str
    op: str
    op_count: int
    """An unrolled LSTM repeats its ops for each step; they are pooled."""
    snr_db: float


def decibels(signal_power: float, noise_power: float) -> float:
    """Within 100 dB of zero, since JSON has no infinity."""
    if not signal_power or not noise_power:
        return -_HIGHEST_DB if noise_power else _HIGHEST_DB
    return max(-_HIGHEST_DB, min(_HIGHEST_DB, 10 * math.log10(signal_power / noise_power)))


def noise_by_layer(
    export: Export, calibration: Sequence[Floats], inputs: Sequence[Floats]
) -> list[LayerNoise]:
    """Each int8 op is compared with its float twin on the same input, so noise does not add up."""
    powers = defaultdict(list)
    for row in _debugger_rows(export, calibration, inputs):
        key = _layer_name(row["tensor_name"]), row["op_name"]
        powers[key].append((float(row["signal"]), float(row["noise"])))
    layers = [
        LayerNoise(layer, op, len(pairs), decibels(*np.sum(pairs, axis=0).tolist()))
        for (layer, op), pairs in powers.items()
    ]
    # Ops that only move or rescale their input add nothing.
    return [layer for layer in layers if layer.snr_db < _HIGHEST_DB]


def _debugger_rows(
    export: Export, calibration: Sequence[Floats], inputs: Sequence[Floats]
) -> Iterator[dict[str, str]]:
    experimental = tf.lite.experimental
    table = io.StringIO()
    with quietly():
        converter = export.converter("int8", calibration)
        content = experimental.QuantizationDebugger(converter=converter).get_debug_quantized_model()
        shapes = [
            t["shape"] for t in tf.lite.Interpreter(model_content=content).get_input_details()
        ]

        def with_states(values: Floats) -> list[Floats]:
            return [values if len(s) == values.ndim else np.zeros(s, np.float32) for s in shapes]

        # Only a debugger that is made from a graph keeps the tensors that these metrics read.
        debugger = experimental.QuantizationDebugger(
            quant_debug_model_content=content,
            debug_dataset=lambda: map(with_states, inputs),
            debug_options=experimental.QuantizationDebugOptions(
                layer_direct_compare_metrics={"signal": _signal_power, "noise": _noise_power}
            ),
        )
        debugger.run()
        debugger.layer_statistics_dump(table)
    return csv.DictReader(table.getvalue().splitlines())


def _signal_power(exact: Floats, _quantised: Ints, _scale: float, _zero_point: int) -> float:
    return float(np.square(exact).mean())


def _noise_power(exact: Floats, quantised: Ints, scale: float, zero_point: int) -> float:
    return float(np.square(exact - dequantise(quantised, scale, zero_point)).mean())


def _layer_name(tensor_name: str) -> str:
    """A fused op is named after all that went into it: "model/relu/Relu6;model/stem/conv"."""
    scopes = [name.split("/") for name in tensor_name.split(";") if "/" in name]
    return scopes[-1][1] if scopes else "output"
