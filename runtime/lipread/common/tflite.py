"""The one place that imports a TFLite interpreter and runs a graph."""

import functools
import importlib
import importlib.util
import os
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from threading import Event, Lock
from typing import Any

import numpy as np

from lipread.common.arrays import Floats, Ints
from lipread.common.errors import LipreadError

INTERPRETERS = ("ai_edge_litert", "tflite_runtime")
"""In order of preference: LiteRT is the faster one."""

_stderr_lock, _building_lock = Lock(), Lock()
_xnnpack_announced = Event()


def interpreter_name() -> str:
    for name in INTERPRETERS:
        if importlib.util.find_spec(name):
            return name
    raise LipreadError("no TFLite interpreter is installed; run: pip install ai-edge-litert")


@functools.cache
def _interpreter_class() -> Any:
    return importlib.import_module(f"{interpreter_name()}.interpreter").Interpreter


@contextmanager
def muted_stderr() -> Iterator[None]:
    """Hide what native code logs. TFLite announces XNNPACK there and has no switch for it."""
    with _stderr_lock, Path(os.devnull).open("w") as nowhere:
        saved = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)


@contextmanager
def _building() -> Iterator[None]:
    """XNNPACK is announced once. Muting later graphs too would swallow other threads' messages."""
    with _building_lock, nullcontext() if _xnnpack_announced.is_set() else muted_stderr():
        yield


def _check_whole(content: bytes) -> None:
    """tflite-runtime crashes on a cut-off graph. The converter puts the operator codes last."""

    def follow(position: int) -> int:
        return position + int(struct.unpack_from("<I", content, position)[0])

    try:
        model = follow(0)
        fields = model - struct.unpack_from("<i", content, model)[0]
        codes = follow(model + struct.unpack_from("<H", content, fields + 6)[0])
        for index in range(struct.unpack_from("<I", content, codes)[0]):
            struct.unpack_from("<2I", content, follow(codes + 4 + 4 * index))
    except struct.error as error:
        raise ValueError("not a whole TFLite graph") from error


def quantise(values: Floats, scale: float, zero_point: int) -> Ints:
    steps: Floats = np.clip(np.rint(values * np.float32(1 / scale)) + zero_point, -128, 127)
    return steps.astype(np.int8)


def dequantise(values: Ints, scale: float, zero_point: int) -> Floats:
    # Widen first: subtracting the zero point would wrap around in int8.
    return (values.astype(np.float32) - zero_point) * np.float32(scale)


class Graph:
    """A TFLite graph as a function of floats, whatever its tensors' types.

    The first input of the signature, by name, takes the data. Any others are recurrent state
    and are held at zero. Threads that share an instance take turns.
    """

    def __init__(self, content: bytes, input_shape: tuple[int, ...] | None = None) -> None:
        _check_whole(content)
        self._turn = threading.Lock()
        with _building():
            # These graphs are so small that a second thread costs more than it saves.
            self._interpreter = _interpreter_class()(model_content=content, num_threads=1)
            signature = self._interpreter.get_signature_runner()
            inputs, self._outputs = signature.get_input_details(), signature.get_output_details()
            del signature  # The interpreter refuses to run while a runner refers to it.
            self._input, *states = (inputs[name] for name in sorted(inputs))
            self.input_shape = input_shape or tuple(int(size) for size in self._input["shape"])
            if input_shape:
                self._interpreter.resize_tensor_input(self._input["index"], input_shape)
            self._interpreter.allocate_tensors()
            # tflite-runtime gives XNNPACK only float graphs.
            if self._input["dtype"] == np.float32:
                _xnnpack_announced.set()
        self.output_shapes = {name: tuple(out["shape"]) for name, out in self._outputs.items()}
        self._states = [
            (state["index"], self._encode(np.zeros(state["shape"], np.float32), state))
            for state in states
        ]

    def __call__(self, values: Floats) -> dict[str, Floats]:
        with self._turn:
            self._interpreter.set_tensor(self._input["index"], self._encode(values, self._input))
            for index, zeros in self._states:
                self._interpreter.set_tensor(index, zeros)
            self._interpreter.invoke()
            return {name: self._decode(tensor) for name, tensor in self._outputs.items()}

    @staticmethod
    def _encode(values: Floats, tensor: dict[str, Any]) -> Floats:
        return quantise(values, *tensor["quantization"]) if tensor["dtype"] == np.int8 else values

    def _decode(self, tensor: dict[str, Any]) -> Floats:
        values: Floats = self._interpreter.get_tensor(tensor["index"])
        return dequantise(values, *tensor["quantization"]) if values.dtype == np.int8 else values
