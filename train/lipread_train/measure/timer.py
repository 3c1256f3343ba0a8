"""Time calls and whole processes."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click

Clock = Callable[[], float]


class Finished(NamedTuple):
    stdout: str
    wall_s: float
    cpu_s: float
    peak_mb: float


def race(
    runs: Mapping[str, Callable[[], object]], repeats: int, clock: Clock = time.process_time
) -> dict[str, float]:
    """Median seconds after one warm-up. The runs take turns, so a drift touches all alike.

    The default clock is CPU time, which other work on the machine disturbs least.
    """
    spent_s: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(1 + repeats):
        for name, run in runs.items():
            start_s = clock()
            run()
            spent_s[name].append(clock() - start_s)
    return {name: median(times_s[1:]) for name, times_s in spent_s.items()}


def median_s(run: Callable[[], object], repeats: int, clock: Clock = time.process_time) -> float:
    return race({"": run}, repeats, clock)[""]


def run_process(*command: str | Path) -> Finished:
    """CPU time counts its workers too, and the peak is that of the largest."""
    start_s = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        stdout = "".join(process.stdout or ())
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"{' '.join(map(str, command[:5]))} failed")
    peak_mb = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Finished(stdout, time.perf_counter() - start_s, usage.ru_utime + usage.ru_stime, peak_mb)
