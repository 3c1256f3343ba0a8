"""Find where a clip's word lies in its recording's track."""

import math

import numpy as np

from lipread.common.arrays import Floats
from lipread.common.errors import LipreadError
from lipread.face.mouths import Mouth
from lipread.face.window import Window
from lipread.segment.clip import Timing, find_utterance
from lipread.segment.utterance import CONTEXT_S
from lipread_train.data.clips import Clip


def find_bounds(clip: Clip, track: Floats, times_s: Floats) -> tuple[float, float]:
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
    utterance = find_utterance(_mouths(rows, frames_s), Timing(clip.start_s, clip.end_s))
    if not utterance:
        raise LipreadError("the mouth does not move")
    return utterance.start_s, utterance.end_s


def _between(times_s: Floats, start_s: float, end_s: float) -> slice:
    return slice(np.searchsorted(times_s, start_s), np.searchsorted(times_s, end_s, side="right"))


def _mouths(rows: Floats, times_s: Floats) -> list[Mouth]:
    seen = {
        time_s: Mouth(time_s, crop, Window(centre, across))
        for time_s, centre, across, crop in rows.tolist()
    }
    return [seen.get(time_s) or Mouth(time_s) for time_s in times_s.tolist()]
