"""Project a time that was measured here onto a Raspberry Pi. No Pi is measured."""

import time

import numpy as np

from lipread.common.tflite import Graph
from lipread_train.measure.timer import median_s

MOBILENET_S = {
    "Pi 4": {"int8": 0.085, "float": 0.124},
    "Pi Zero 2 W": {"int8": 0.287, "float": 0.394},
}
"""MobileNetV1-224 on one thread, from ncnn's published benchmark."""
MOBILENET_MULTIPLY_ADDS = 569e6


def invoke_s(content: bytes) -> float:
    """One run of a graph on one thread, without the Python around it."""
    graph = Graph(content)
    graph(np.random.default_rng(0).normal(size=graph.input_shape).astype(np.float32))
    return median_s(graph._interpreter.invoke, 15, time.thread_time)
