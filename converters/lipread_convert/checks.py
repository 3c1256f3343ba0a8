"""Check that a converted graph is what the Pi needs."""

from ai_edge_litert import schema_py_generated as schema

from lipread.common.errors import LipreadError


def check_full_int8(content: bytes) -> None:
    """Refuse a graph with a float tensor, a custom op, or state kept between calls."""
    model = schema.ModelT.InitFromPackedBuf(content)
    if custom := [op.customCode.decode() for op in model.operatorCodes if op.customCode]:
        raise LipreadError(f"the converted network needs ops that are not builtin: {custom}")
    tensors = [tensor for graph in model.subgraphs for tensor in graph.tensors]
    float_types = (schema.TensorType.FLOAT16, schema.TensorType.FLOAT32, schema.TensorType.FLOAT64)
    if floats := [tensor.name.decode() for tensor in tensors if tensor.type in float_types]:
        raise LipreadError(
            f"the converted network still has {len(floats)} float tensors, such as {floats[0]}"
        )
    if any(tensor.isVariable for tensor in tensors):
        raise LipreadError("the converted network keeps state between calls")
