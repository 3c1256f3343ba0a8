"""Find the utterances in a stream of mouths, and say why any other movement is none."""

import math
from collections import deque
from numbers import Real

import cv2

from lipread.common.errors import WrongCallError
from lipread.face.mouths import Mouth
from lipread.segment.splitter import Span, Splitter
from lipread.segment.utterance import (
    CONTEXT_S,
    LONGEST_STEP_S,
    MAX_UTTERANCE_S,
    Dropped,
    Utterance,
)

DEFAULT_PAUSE_S = 0.3
PAUSE_RANGE_S = (0.1, 2.0)

TOO_LONG = f"it went on for over {MAX_UTTERANCE_S:.0f} s; pause between phrases"
FACE_LOST = "the face was lost partway; keep it in view and uncovered"
BROKE_OFF = "the video broke off partway; say it again"
NOT_SPEECH = "the movement did not look like speech; move your lips clearly"

_KEPT_S = MAX_UTTERANCE_S + PAUSE_RANGE_S[1] + CONTEXT_S
_LONGEST_BLINK_S = 0.3
"""The face may be lost for this long within one movement."""
_LEAST_QUIET_S, _RETURNED_SHARE = 0.1, 0.35
_LONGEST_BREAK_S, _RESUMING_S = 2.0, 0.25
"""Movement as the picture returns from a break this short is the rest of what was cut."""

Found = Utterance | Dropped


class Gate:
    """A pause of up to `pause_s` does not split an utterance."""

    def __init__(self, pause_s: float = DEFAULT_PAUSE_S) -> None:
        self._pause_s = _checked_pause(pause_s)
        self._splitter = Splitter(self._pause_s)
        self._mouths: deque[Mouth] = deque()
        self._seen_s: float | None = None
        """When the last crop came, unless the stream has been cut since."""
        self._faceless = self._ended = False
        self._shown: Span | None = None
        """What was last taken for speech, and has not been answered."""
        self._cut_s = self._remainder_before_s = -math.inf

    @property
    def speaking(self) -> bool:
        """Whether the lips are in a movement, which may yet turn out not to be speech."""
        return bool(self._splitter.spans)

    @property
    def speaking_since_s(self) -> float | None:
        return self._splitter.spans[0].start_s if self.speaking else None

    def push(self, mouth: Mouth) -> list[Found]:
        """The movements that this mouth shows to be over."""
        if self._ended:
            self._mouths.clear()
            self._ended = False
        self._faceless |= mouth.crop is None
        longest_s = _LONGEST_BLINK_S if self._faceless else LONGEST_STEP_S
        broken = self._seen_s is not None and mouth.time_s - self._seen_s > longest_s
        found = self._cut(whole=False) if broken else []
        if mouth.crop is None:
            return found
        if self._seen_s is None and 0 < mouth.time_s - self._cut_s < _LONGEST_BREAK_S:
            self._remainder_before_s = mouth.time_s + _RESUMING_S
        self._faceless, self._seen_s = False, mouth.time_s
        self._mouths.append(mouth)
        found += self._answer(self._splitter.push(mouth)) + self._watch(mouth.time_s)
        while self._mouths[0].time_s < mouth.time_s - _KEPT_S:
            self._mouths.popleft()
        return found

    def flush(self) -> list[Found]:
        """What is in progress when the stream ends. The gate can then take a new stream."""
        self._ended = True
        return self._cut(whole=True)

    def interrupt(self) -> list[Found]:
        """As `flush`, for a stream that breaks off. Half a word would be misread, so is dropped."""
        self._ended = True
        return self._cut(whole=False)

    def between(self, start_s: float, end_s: float) -> Utterance:
        """From the start of one recent utterance to the end of a later one."""
        return Utterance.from_mouths(self._mouths, start_s, end_s)

    def answered_until(self, time_s: float) -> None:
        """The movement in progress has been read up to then, and counts as starting there."""
        self._splitter.forget_before(time_s)

    def _cut(self, *, whole: bool) -> list[Found]:
        spans = self._splitter.spans
        half = spans[-1] if spans and not (whole or self._came_to_rest(spans[-1])) else None
        found = self._answer(spans[:-1] if half else self._splitter.finish())
        if half and half.start_s >= self._remainder_before_s:
            found.append(Dropped(*half[:2], FACE_LOST if self._faceless else BROKE_OFF))
        if half or whole:
            self._cut_s = half.end_s if half else -math.inf
        self._splitter = Splitter(self._pause_s)
        self._seen_s, self._shown, self._remainder_before_s = None, None, -math.inf
        return found

    def _answer(self, spans: list[Span]) -> list[Found]:
        if spans:
            self._shown = None
        return [
            self.between(*span[:2]) if _fits(span) else Dropped(*span[:2], TOO_LONG)
            for span in spans
            if span.start_s >= self._remainder_before_s
        ]

    def _watch(self, now_s: float) -> list[Found]:
        """For talk that runs past the limit, and for what hindsight withdraws."""
        if spans := self._splitter.spans:
            self._shown = spans[0]
            if _fits(spans[0]):
                return []
            found = self._answer(spans[:1])
            self._splitter.forget_before(now_s)
            self._remainder_before_s = now_s + self._pause_s
            return found
        if not (shown := self._shown) or now_s - shown.end_s <= self._pause_s:
            return []
        self._shown = None
        return [Dropped(shown.start_s, shown.end_s, NOT_SPEECH, was_try=False)]

    def _came_to_rest(self, span: Span) -> bool:
        if self._mouths[-1].time_s - span.end_s >= _LEAST_QUIET_S:
            return True
        # Variable-rate video may hold no frames of rest, so lips back in their shape count too.
        rest, *later = self.between(*span[:2]).crops
        distances = [cv2.norm(rest, crop) for crop in later] or [0]
        return not self._faceless and distances[-1] < _RETURNED_SHARE * max(distances)


def _fits(span: Span) -> bool:
    return span.end_s - span.start_s <= MAX_UTTERANCE_S


def _checked_pause(pause_s: object) -> float:
    least_s, most_s = PAUSE_RANGE_S
    if isinstance(pause_s, Real) and least_s <= float(pause_s) <= most_s:
        return float(pause_s)
    raise WrongCallError(f"pause must be from {least_s:g} to {most_s:g} seconds, not {pause_s!r}")
