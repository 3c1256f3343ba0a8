"""Median times."""

import time
from collections.abc import Callable, Mapping
from statistics import median

Clock = Callable[[], float]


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
