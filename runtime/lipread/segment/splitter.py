"""Cut an unbroken run of mouth crops into spans of speech, at the pauses between them."""

from typing import NamedTuple

import numpy as np

from lipread.common.arrays import Floats
from lipread.common.models import matching_folder
from lipread.face.mouths import Mouth
from lipread.segment.cues import TICK_S, CueMeter, quick_change
from lipread.segment.judge import HINDSIGHT_TICKS, Judge

_EDGE = 0.4
"""A span lasts while the chance of speech is above this."""
_LEAST_PEAK = 0.45
"""This is low, since the recogniser can still answer "unknown"."""
_SURE_PEAK = 0.8
_DOUBT_S = 0.8
"""A span that is not sure waits this long: lips that have only opened may be holding a vowel."""
_STIR, _STIR_S = 0.03, 0.25
"""The judge needs a moment to know speech, so lips that change this fast put off the end."""
_SENTENCE_S, _LINGER_S = 1.2, 0.05
"""After a sentence the judge itself waits this long, in case it is only a halt."""
_EARLY_TICKS = 1.0
"""With hindsight, the judge puts a start this long before the lips move."""
_SHORTEST_S = 0.24


class Span(NamedTuple):
    start_s: float
    end_s: float
    peak: float
    """The highest chance of speech in it."""


class Splitter:
    def __init__(self, pause_s: float) -> None:
        self._pause_s, self._judge = pause_s, Judge.from_folder(matching_folder())
        self._meter, self._state = CueMeter(), self._judge.first_state()
        self._chances: list[float] = []
        """Of the latest ticks, as far back as they are not settled."""
        self._ticks = 0
        self._last_s, self._stirs = 0.0, False
        self.spans: list[Span] = []
        """Those that are not over. Hindsight may yet move, join or withdraw them."""

    def push(self, mouth: Mouth) -> list[Span]:
        """The spans that this mouth, which must have a crop, shows to be over."""
        self._last_s = mouth.time_s
        ticks = self._meter.push(mouth)
        if not ticks:
            return []
        for cues in ticks:
            self._judge_tick(cues)
        self.spans = self._find_spans()
        over = []
        while self.spans and self._is_over(self.spans[0]):
            over.append(self.spans.pop(0))
            self.forget_before(over[-1].end_s + self._pause_s)
        if over and not self.spans:
            # In hindsight the judge would take this pause for a halt, and start the next too soon.
            self._state = self._judge.first_state()
            self._chances.clear()
        if not self.spans and max(self._chances[:1], default=0) < _EDGE:
            del self._chances[:-HINDSIGHT_TICKS]
        return over

    def finish(self) -> list[Span]:
        """The spans that are left, judged as if the mouth then kept still."""
        if self._ticks:
            for _ in range(HINDSIGHT_TICKS):
                self._judge_tick(self._meter.hold())
        return self._find_spans()

    def forget_before(self, time_s: float) -> None:
        del self._chances[: max(0, int((time_s - self._time_s(0)) / TICK_S))]
        self.spans = [span for span in self.spans if span.start_s >= time_s]

    def _judge_tick(self, cues: Floats) -> None:
        verdicts, self._state = self._judge.step(cues, self._state)
        self._ticks += 1
        self._stirs = quick_change(cues) > _STIR
        self._chances.append(0.0)
        self._chances[-HINDSIGHT_TICKS:] = verdicts[-len(self._chances) :].tolist()

    def _is_over(self, span: Span) -> bool:
        wait_s = self._pause_s if span.peak >= _SURE_PEAK else max(self._pause_s, _DOUBT_S)
        wait_s -= _LINGER_S if span.end_s - span.start_s > _SENTENCE_S else 0
        wait_s += _STIR_S if self._stirs else 0
        return self._time_s(len(self._chances) - 1) - span.end_s > wait_s

    def _find_spans(self) -> list[Span]:
        chances = self._chances
        if max(chances, default=0) < _LEAST_PEAK:
            return []
        above = np.flatnonzero(np.array(chances) >= _EDGE)
        gaps = np.flatnonzero((np.diff(above) - 2) * TICK_S > self._pause_s + 1e-6)
        spans = [self._span(int(run[0]), int(run[-1])) for run in np.split(above, gaps + 1)]
        return [s for s in spans if s.peak >= _LEAST_PEAK and s.start_s < s.end_s]

    def _span(self, first: int, last: int) -> Span:
        """Its bounds lie between ticks, so that they do not jump with the frame rate."""
        chances = self._chances
        start = first - (_share(chances[first], chances[first - 1]) if first else 0)
        start += _EARLY_TICKS if first else 0
        end = last + (_share(*chances[last : last + 2]) if last + 1 < len(chances) else 0)
        short_s = max(0.0, _SHORTEST_S - (end - start) * TICK_S) / 2
        return Span(
            max(self._meter.start_s, self._time_s(start) - short_s),
            min(self._last_s, self._time_s(end) + short_s),
            max(chances[first : last + 1]),
        )

    def _time_s(self, index: float) -> float:
        return self._meter.start_s + (self._ticks - len(self._chances) + index) * TICK_S


def _share(inside: float, outside: float) -> float:
    return (inside - _EDGE) / (inside - outside)
