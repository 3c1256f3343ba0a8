"""Make one recording of a word into many: other bounds, frame rates, and starts from rest."""

from typing import NamedTuple

import numpy as np

from lipread.arrays import Floats
from lipread.words.keyframes import frames_at, key_frame_times
from lipread.words.preprocessing import Preprocessing
from lipread.words.utterance import Utterance
from lipread_train.data.samples import Sample
from lipread_train.training.recipe import Augmentation

_IN_SENTENCE_MARGIN_S = 0.04


class KeyFrames(NamedTuple):
    crops: Floats
    times_s: Floats
    """Where in the recording each comes from."""


def draw_key_frames(
    sample: Sample,
    track: Floats,
    preprocessing: Preprocessing,
    settings: Augmentation,
    random: np.random.Generator,
) -> KeyFrames:
    times_s, crops = track["time_s"], track["crop"]
    if random.random() < settings.low_frame_rate and len(times_s) >= 16:
        first = random.integers(2)
        times_s, crops = times_s[first::2], crops[first::2]
    slack_s = random.uniform(-0.03, 0.03, 2)
    if sample.clip.start_s is None:
        # These bounds are the gate's, whose error grows with the length of the word.
        slack_s *= 1 + 3 * (sample.end_s - sample.start_s)
    elif random.random() < settings.from_rest and _has_rest(sample, times_s):
        return _from_rest(sample, Utterance(times_s, crops, 0, 0), preprocessing.frames, random)
    if random.random() < settings.loose_bounds:
        slack_s += random.uniform(0, 0.12, 2)
    utterance = Utterance(times_s, crops, sample.start_s - slack_s[0], sample.end_s + slack_s[1])
    wanted_s = preprocessing.key_times(utterance, random)
    return KeyFrames(frames_at(wanted_s, times_s, crops), wanted_s)


def _has_rest(sample: Sample, times_s: Floats) -> bool:
    return bool(times_s[0] + 0.3 < sample.start_s and sample.end_s < times_s[-1] - 0.3)


def _from_rest(
    sample: Sample, recording: Utterance, count: int, random: np.random.Generator
) -> KeyFrames:
    """A word cut from a sentence, as if said alone: faded in from rest and out to it again."""
    start_s, end_s = (
        sample.start_s - _IN_SENTENCE_MARGIN_S,
        sample.end_s + random.uniform(-0.03, 0.02),
    )
    lead_in_s, lead_out_s = random.uniform(0.05, (0.5, 0.7)) * (end_s - start_s)
    clock_s = key_frame_times(start_s - lead_in_s, end_s + lead_out_s, count, random)
    # A word said alone is drawn out unevenly.
    progress = np.clip((clock_s - start_s) / (end_s - start_s), 0, 1) ** np.exp(
        random.normal(0, 0.2)
    )
    wanted_s = start_s + progress * (end_s - start_s)
    frames = frames_at(wanted_s, recording.times_s, recording.crops)
    rest_index = -1 if random.random() < 0.5 else 0
    outside = np.maximum((start_s - clock_s) / lead_in_s, (clock_s - end_s) / lead_out_s)
    rest_share = np.clip(outside * random.uniform(0.8, 1.8), 0, 1).astype(np.float32)
    frames += (recording.crops[rest_index] - frames) * rest_share[:, None, None]
    return KeyFrames(frames, np.where(rest_share > 0.5, recording.times_s[rest_index], wanted_s))
