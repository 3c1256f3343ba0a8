"""What a converted graph asks of a device, counted from its file."""

import math
from typing import Any, NamedTuple

from ai_edge_litert import schema_py_generated as schema

_OP, _TYPE = schema.BuiltinOperator, schema.TensorType
_BYTES = {_TYPE.INT8: 1, _TYPE.UINT8: 1, _TYPE.BOOL: 1, _TYPE.INT16: 2, _TYPE.FLOAT16: 2}


class Counts(NamedTuple):
    ops: int
    multiply_adds: int
    """Of the convolutions and dense layers, which are nearly all of the arithmetic."""
    peak_tensor_bytes: int
    """The most that must be kept at once, besides the weights, if ops run in the file's order."""


def count_graph(content: bytes) -> Counts:
    model = schema.ModelT.InitFromPackedBuf(content)
    graph = model.subgraphs[0]
    codes = [max(code.builtinCode, code.deprecatedBuiltinCode) for code in model.operatorCodes]
    shapes: list[list[int]] = [
        [] if tensor.shape is None else tensor.shape.tolist() for tensor in graph.tensors
    ]
    multiply_adds = sum(_multiply_adds(codes[op.opcodeIndex], op, shapes) for op in graph.operators)

    born = dict.fromkeys(graph.inputs.tolist(), 0)
    last_used: dict[int, int] = {}
    for step, op in enumerate(graph.operators):
        born |= dict.fromkeys(op.outputs.tolist(), step)
        last_used |= dict.fromkeys(op.inputs.tolist(), step)
    last_used |= dict.fromkeys(graph.outputs.tolist(), len(graph.operators) - 1)
    alive = [0] * len(graph.operators)
    for index, first in born.items():
        size = math.prod(shapes[index]) * _BYTES.get(graph.tensors[index].type, 4)
        for step in range(first, last_used.get(index, first) + 1):
            alive[step] += size
    return Counts(len(graph.operators), multiply_adds, max(alive))


def _multiply_adds(code: int, op: Any, shapes: list[list[int]]) -> int:
    outputs = math.prod(shapes[op.outputs[0]])
    if code in (_OP.CONV_2D, _OP.FULLY_CONNECTED):
        return outputs * math.prod(shapes[op.inputs[1]][1:])
    if code == _OP.DEPTHWISE_CONV_2D:
        return outputs * math.prod(shapes[op.inputs[1]][1:3])
    if code == _OP.BATCH_MATMUL:
        return outputs * int(shapes[op.inputs[0]][-2 if op.builtinOptions.adjX else -1])
    return 0
