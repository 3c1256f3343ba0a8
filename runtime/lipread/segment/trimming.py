"""Find the one utterance in a clip."""

from collections.abc import Sequence

from lipread.face.mouths import Mouth
from lipread.segment.cues import CueMeter, lip_change
from lipread.segment.gate import DEFAULT_PAUSE_S
from lipread.segment.splitter import Span, Splitter
from lipread.segment.utterance import MAX_UTTERANCE_S

_TIGHT_CLIP_S = 1.5
_FAINTEST_PER_S = 0.01
"""The least change that speech makes. Compression alone makes more, the longer a clip is."""
_FAINTEST_IN_BOUNDS_PER_S = 0.005
"""Where the caller says that there is a word, a doubtful case is left to the recogniser."""
_LEAST_PART_S, _PART_GAP_S = 0.36, 1.5


def speech_bounds_s(mouths: Sequence[Mouth]) -> tuple[float, float] | None:
    """The longest span that the gate would pass, with the others that are near it."""
    splitter = Splitter(DEFAULT_PAUSE_S)
    seen = [mouth for mouth in mouths if mouth.crop is not None]
    if spans := [span for mouth in seen for span in splitter.push(mouth)] + splitter.finish():
        return _phrase_bounds_s(spans)
    # A word that was cut out tightly lacks the rest by which speech is told from other movement.
    is_tight = seen and seen[-1].time_s - seen[0].time_s <= _TIGHT_CLIP_S
    if is_tight and mouth_moves(seen, _FAINTEST_PER_S):
        return seen[0].time_s, seen[-1].time_s
    return None


def mouth_moves(mouths: Sequence[Mouth], faintest_per_s: float = _FAINTEST_IN_BOUNDS_PER_S) -> bool:
    """Whether the lips move at all, however faintly."""
    faintest = faintest_per_s * min(mouths[-1].time_s - mouths[0].time_s, _TIGHT_CLIP_S)
    meter = CueMeter()
    return any(lip_change(cues) > faintest for mouth in mouths for cues in meter.push(mouth))


def _phrase_bounds_s(spans: Sequence[Span]) -> tuple[float, float]:
    main, *others = sorted(spans, key=lambda span: span.start_s - span.end_s)
    start_s, end_s, _ = main
    for first_s, last_s, _ in sorted(others, key=lambda span: abs(span.start_s - main.start_s)):
        large = last_s - first_s >= _LEAST_PART_S
        near = first_s - end_s <= _PART_GAP_S and start_s - last_s <= _PART_GAP_S
        if large and near and max(end_s, last_s) - min(start_s, first_s) <= MAX_UTTERANCE_S:
            start_s, end_s = min(start_s, first_s), max(end_s, last_s)
    return start_s, end_s
