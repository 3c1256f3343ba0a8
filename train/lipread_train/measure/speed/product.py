"""Time lipread, in the environment of either interpreter."""

import time
from collections import deque
from pathlib import Path
from statistics import median

import cv2

from lipread import LipReader
from lipread.cli.timing import time_listening, time_reading
from lipread.pipeline import STAGES
from lipread.segment.clip import Timing
from lipread.video.files import read_frames
from lipread.video.frames import Frame
from lipread_train.boards import invoke_s
from lipread_train.measure.speed.probes import Figures, answer, decode
from lipread_train.measure.timer import median_s, race


def networks(float_file: str, int8_file: str) -> Figures:
    """The yardsticks of the projection, and the one int8 stage that is projected."""
    return {
        "float": invoke_s(Path(float_file).read_bytes()),
        "int8": invoke_s(Path(int8_file).read_bytes()),
        "word": invoke_s(LipReader().network.bundle.network),
    }


def reading(path: str, repeats: int, end_s: float | None) -> Figures:
    """Bounds make sure that the word network runs, whatever the gate makes of a long clip."""
    reader, timing = LipReader(), Timing(end_s and 0, end_s)
    assert reader.read(path, timing.start_s, end_s).candidates, f"{path} gives no reading"
    runs = {
        "floor": lambda: deque(decode(path), maxlen=0),
        "read": lambda: reader.read(path, timing.start_s, end_s),
    }
    figures = race(runs, repeats, time.perf_counter)
    timed = [time_reading(reader, Path(path), timing, time.thread_time) for _ in range(repeats)]
    stages = {stage: median(run.stages_s[stage] for run in timed) for stage in STAGES}
    return figures | stages | {"frames": timed[0].frames}


def face_stage(path: str) -> Figures:
    cv2.setNumThreads(1)
    reader, frames = LipReader(), list(read_frames(Path(path)))

    def follow() -> None:
        finder = reader.mouth_finder(mouth=False)
        assert sum(finder.find(frame).crop is not None for frame in frames) > len(frames) / 2

    return {"frame": median_s(follow, 7, time.perf_counter) / len(frames)}


def listening(path: str, loops: int) -> Figures:
    cv2.setNumThreads(1)
    images = (frame.image for _ in range(loops) for frame in read_frames(Path(path)))
    frames = (Frame(index / 25, image) for index, image in enumerate(images))
    timed = time_listening(LipReader(), frames, time.thread_time)
    return {
        "video": timed.video_s,
        "busy": timed.busy_s,
        "utterances": len(timed.computing_s),
        "computing": median(timed.computing_s or [0]),
    }


if __name__ == "__main__":
    answer(networks, reading, face_stage, listening)
