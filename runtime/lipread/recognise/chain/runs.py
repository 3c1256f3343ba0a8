"""Read a run of words while it goes on, so that it may last any time and never stalls a frame."""

import math
from collections.abc import Callable
from dataclasses import replace

from lipread.recognise.phrases import Heard, Result
from lipread.recognise.reading import Reading
from lipread.recognise.recogniser import Recogniser
from lipread.segment.gate import Found, Gate
from lipread.segment.utterance import MAX_UTTERANCE_S, Utterance

_LOOK_EVERY_S = 1.0
_HINDSIGHT_S = 0.6
"""What follows a word for this long can still change it."""
_SLOWEST = 1.4
"""A word may take this much longer than the longest that is known."""
_FOLLOWING_S = 1.5
"""The gate can miss a faint word among strong ones, so this long after a word is read anyway."""


class Runs:
    def __init__(self, gate: Gate, recogniser: Callable[[], Recogniser]) -> None:
        self._gate, self._recogniser = gate, recogniser
        self._looked_s = self._answered_s = -math.inf
        self._follows = False
        """Whether a word ended at `_answered_s`, and what came next is yet to be looked at."""

    def settle(self, found: list[Found], now_s: float | None) -> list[Result]:
        """What follows from the gate's answer to a mouth. `now_s` is None if no more will come."""
        results: list[Result] = []
        for piece in found:
            if isinstance(piece, Utterance):
                results += self._answer(self._read(piece.start_s, piece.end_s))
            elif piece.was_try:
                results.append(piece)
                self._follows = False
            elif not self._follows:
                results.append(piece)
        since_s = self._gate.speaking_since_s
        if now_s is None:
            self.forget()
        elif since_s is not None:
            results += self._while_speaking(since_s, now_s)
        elif self._follows and now_s > self._answered_s + _FOLLOWING_S:
            readings = self._read(self._answered_s, now_s)
            self._follows = False
            results += self._answer([heard for heard in readings if heard.reading.word is not None])
        return results

    def forget(self) -> None:
        self._looked_s, self._answered_s, self._follows = -math.inf, -math.inf, False

    def _while_speaking(self, since_s: float, now_s: float) -> list[Heard]:
        # Nothing that began since then is sure to be whole.
        longest_s = _SLOWEST * self._recogniser().chain.longest_s
        open_s = now_s - min(longest_s + _HINDSIGHT_S, MAX_UTTERANCE_S - 2 * _LOOK_EVERY_S)
        if open_s < since_s or now_s < self._looked_s + _LOOK_EVERY_S:
            return []
        self._looked_s = now_s
        earlier = self._read(since_s, now_s)[:-1]
        ripe = [h for h in earlier if h.start_s < open_s and h.end_s < now_s - _HINDSIGHT_S]
        if ripe:
            self._gate.answered_until(ripe[-1].end_s)
        return self._answer(ripe)

    def _read(self, start_s: float, end_s: float) -> list[Heard]:
        """Before `start_s`, where the gate saw no speech, only words count."""
        from_s = self._answered_s if self._follows else max(start_s, self._answered_s)
        if end_s <= from_s:
            return []
        run = self._gate.between(from_s, end_s)
        readings = (self._new_in(run, reading) for reading in self._recogniser().chain.read(run))
        return [h for h in readings if h and (h.reading.word is not None or h.end_s > start_s)]

    def _new_in(self, run: Utterance, reading: Reading) -> Heard | None:
        """A run's context shows the last word again, which must not count twice."""
        assert reading.start is not None and reading.end is not None
        if reading.start + reading.end <= 2 * self._answered_s:
            return None
        start_s = max(reading.start, self._answered_s)
        return Heard(run.part(start_s, reading.end), replace(reading, start=start_s))

    def _answer(self, readings: list[Heard]) -> list[Heard]:
        if readings:
            self._answered_s = readings[-1].end_s
            self._follows = any(heard.reading.word is not None for heard in readings)
        return readings
