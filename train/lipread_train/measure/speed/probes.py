"""What the measuring processes share. Each prints one line of JSON."""

import json
import sys
from collections.abc import Callable, Iterator

import cv2

from lipread.cli.timing import peak_memory_mb
from lipread.common.arrays import Image

Figures = dict[str, float]


def decode(path: str) -> Iterator[Image]:
    """The floor: OpenCV with its defaults, and nothing done to the frames."""
    capture = cv2.VideoCapture(str(path))
    while (image := capture.read()[1]) is not None:
        yield image
    capture.release()


def answer(*probes: Callable[..., Figures]) -> None:
    name, arguments = sys.argv[1], json.loads(sys.argv[2])
    figures = {probe.__name__: probe for probe in probes}[name](*arguments)
    print(json.dumps(figures | {"peak_mb": peak_memory_mb()}))
