"""Spread jobs over all cores, with a progress bar."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import TypeVar

import cv2
from tqdm import tqdm

from lipread.common.errors import LipreadError

Job = TypeVar("Job")
Result = TypeVar("Result")

_LEAST_JOBS_PER_WORKER = 4
"""Starting a worker takes as long as a few clips do."""


def map_on_all_cores(
    work: Callable[[Job], Result], jobs: Sequence[Job], title: str
) -> Iterator[Result]:
    """Results in order. Workers are spawned, so a script that calls this needs a main guard."""
    if jobs:
        yield from tqdm(_map(work, jobs), title, len(jobs), leave=False, unit="file", disable=None)


def _map(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    # OpenCV's count respects a container's quota and the process's affinity; Python's does not.
    count = min(cv2.getNumberOfCPUs(), len(jobs) // _LEAST_JOBS_PER_WORKER)
    if count < 2:
        yield from map(work, jobs)
        return
    # A fork could inherit a lock that one of TensorFlow's threads holds.
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker)
    try:
        # Workers inherit this, so Ctrl-C cannot make one print a traceback while it starts.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        for _ in range(count):
            pool.submit(os.getpid)
        signal.signal(signal.SIGINT, handler)
        # Handing out jobs singly takes a core's time from the workers.
        yield from pool.map(work, jobs, chunksize=1 + min(len(jobs) // (32 * count), 7))
    except BrokenExecutor as error:
        raise LipreadError(
            "a worker process died, perhaps for lack of memory; run the command again to go on"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    # Every core has a worker already, so threads would only add their overhead.
    cv2.setNumThreads(1)
    os.environ["OPENCV_FFMPEG_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
