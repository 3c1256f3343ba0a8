"""What one run of an int8 network costs: counted, timed here, and projected onto two Pis."""

import functools
from typing import Any

import numpy as np

from lipread_convert.backend import keras, layers
from lipread_convert.counting import count_graph
from lipread_convert.export import exporting
from lipread_train.boards import MOBILENET_MULTIPLY_ADDS, MOBILENET_S, invoke_s

_BLOCK_SHAPE = (1, 14, 14, 512)


def network_cost(content: bytes) -> dict[str, Any]:
    """A Pi is taken to be as much slower at this network as it is at MobileNetV1."""
    block, here_s = _mobilenet_block(), invoke_s(content)
    mobilenet_s = invoke_s(block) * MOBILENET_MULTIPLY_ADDS / count_graph(block).multiply_adds
    return {
        **count_graph(content)._asdict(),
        "bytes": len(content),
        "here_ms": 1000 * here_s,
        "projected_ms": {
            board: 1000 * here_s * times_s["int8"] / mobilenet_s
            for board, times_s in MOBILENET_S.items()
        },
    }


@functools.cache
def _mobilenet_block() -> bytes:
    """The block that makes up half of its work. The whole would take ten seconds to convert."""
    block = keras.Sequential(
        [
            keras.Input(_BLOCK_SHAPE[1:], 1),
            layers.DepthwiseConv2D(3, padding="same", activation="relu6"),
            layers.Conv2D(_BLOCK_SHAPE[-1], 1, activation="relu6"),
        ]
    )
    sample = np.random.default_rng(0).normal(size=_BLOCK_SHAPE).astype(np.float32)
    with exporting(block, lambda image: {"map": block(image)}, {"image": _BLOCK_SHAPE}) as export:
        return export.convert("int8", [sample])
