"""What the measuring processes share. Each prints one line of JSON."""

import json
import sys
import time
from statistics import median

import cv2

from lipread.cli.timing import peak_memory_mb


def decode(path):
    """The floor: OpenCV with its defaults, and nothing done to the frames."""
    capture = cv2.VideoCapture(str(path))
    while (image := capture.read()[1]) is not None:
        yield image
    capture.release()


def race(runs, repeats, clock=time.perf_counter):
    """Median seconds, warm. The runs take turns, so that a drift in speed touches all alike."""
    spent_s = {name: [] for name in runs}
    for _ in range(1 + repeats):
        for name, run in runs.items():
            start_s = clock()
            run()
            spent_s[name].append(clock() - start_s)
    return {name: median(times_s[1:]) for name, times_s in spent_s.items()}


def answer(*probes):
    name, arguments = sys.argv[1], json.loads(sys.argv[2])
    figures = {probe.__name__: probe for probe in probes}[name](*arguments)
    print(json.dumps(figures | {"peak_mb": peak_memory_mb()}))
