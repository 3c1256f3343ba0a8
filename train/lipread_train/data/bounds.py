"""Find where a clip's word lies in its recording's track."""

import math

import numpy as np

from lipread.common.arrays import Floats
from lipread.common.errors import LipreadError
from lipread.face.mouths import MouthOnly
from lipread.pipeline import Heard, Pipeline
from lipread.segment.clip import Timing
from lipread.segment.utterance import CONTEXT_S
from lipread_train.data.clips import Clip
from lipread_train.data.samples import to_mouths

Bounds = tuple[float, float]

_LONGEST_SINGLE_NEGATIVE_S = 4.0
"""A shorter one may be trimmed too tightly for a stream's gate, so it is read as a file is."""


def find_all_bounds(clip: Clip, track: Floats, times_s: Floats) -> list[Bounds]:
    """A word has one pair. A negative has one for each utterance that `listen` would find in it."""
    if clip.word or (clip.start_s is not None and clip.end_s is not None):
        return [find_bounds(clip, track, times_s)]
    if len(times_s) and times_s[-1] - times_s[0] <= _LONGEST_SINGLE_NEGATIVE_S:
        return [find_bounds(clip, track, times_s)]
    within_s = times_s[_between(times_s, clip.start_s or 0.0, clip.end_s or math.inf)]
    results = Pipeline(MouthOnly).watch_mouths(to_mouths(track, within_s))
    if not (found := [result.utterance for _, result in results if isinstance(result, Heard)]):
        raise LipreadError("nothing in it would be taken for an utterance")
    return [(utterance.start_s, utterance.end_s) for utterance in found]


def find_bounds(clip: Clip, track: Floats, times_s: Floats) -> Bounds:
    """The start and end that were given, or else those that `lipread read` would find."""
    start_s = clip.start_s or 0.0
    end_s = math.inf if clip.end_s is None else clip.end_s
    if not len(times_s) or times_s[-1] <= start_s:
        raise LipreadError("the recording ends before the word starts")
    near = start_s - CONTEXT_S, end_s + CONTEXT_S
    rows, frames_s = track[_between(track["time_s"], *near)], times_s[_between(times_s, *near)]
    # A label with both bounds is believed even where the lips hardly move, as in GRID's "a".
    if clip.start_s is not None and clip.end_s is not None and len(track):
        within = _between(rows["time_s"], start_s, end_s), _between(frames_s, start_s, end_s)
        seen, frames = (part.stop - part.start for part in within)
        if not len(rows) or 2 * seen < frames:
            raise LipreadError("no face between its start and end")
        return start_s, min(end_s, float(times_s[-1]))
    timing = Timing(clip.start_s, clip.end_s)
    utterance = Pipeline(MouthOnly).read_mouths(to_mouths(rows, frames_s), timing).utterance
    if not utterance:
        raise LipreadError("the mouth does not move")
    return utterance.start_s, utterance.end_s


def _between(times_s: Floats, start_s: float, end_s: float) -> slice:
    return slice(np.searchsorted(times_s, start_s), np.searchsorted(times_s, end_s, side="right"))
