"""Make one recording of a word into many: other bounds, frame rates, and starts from rest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lipread.common.arrays import Floats
from lipread.recognise.words.keyframes import frames_at, key_frame_times
from lipread.recognise.words.preprocessing import Preprocessing
from lipread.segment.utterance import Utterance
from lipread_train.data.samples import Sample
from lipread_train.training.recipe import Augmentation


class KeyFrames(NamedTuple):
    crops: Floats
    times_s: Floats
    """Where in the recording each comes from."""


def draw_key_frames(
    sample: Sample,
    sentence: Sequence[Sample],
    track: Floats,
    preprocessing: Preprocessing,
    settings: Augmentation,
    random: np.random.Generator,
) -> KeyFrames:
    times_s, crops = track["time_s"], track["crop"]
    if random.random() < settings.low_frame_rate and len(times_s) >= 16:
        first = random.integers(2)
        times_s, crops = times_s[first::2], crops[first::2]
    if sample.clip.in_sentence and random.random() < settings.from_rest:
        speech = Utterance(times_s, crops, sentence[0].start_s, sentence[-1].end_s)
        return _from_rest(sample, speech, preprocessing.frames, random)
    slack_s = random.uniform(-0.04, 0.04, 2)
    if sample.clip.start_s is None:
        # These bounds are the gate's, whose error grows with the length of the word.
        slack_s *= 1 + 3 * (sample.end_s - sample.start_s)
    if random.random() < settings.loose_bounds:
        slack_s += random.uniform(0, 0.12, 2)
    known_s = times_s
    if not sample.clip.in_sentence and settings.held_rest and random.random() < settings.held_rest:
        # `listen` sees rest where a tightly cut take ends, so its first and last frames are held.
        known_s = np.concatenate([[-np.inf], times_s[1:-1], [np.inf]])
    utterance = Utterance(known_s, crops, sample.start_s - slack_s[0], sample.end_s + slack_s[1])
    wanted_s = preprocessing.key_times(utterance, random)
    if random.random() < settings.uneven_pace:
        wanted_s = _paced_unevenly(wanted_s, random)
    return KeyFrames(frames_at(wanted_s, times_s, crops), wanted_s)


def _paced_unevenly(times_s: Floats, random: np.random.Generator) -> Floats:
    """People linger on different sounds of a word. Its ends stay where they are."""
    waves = np.sin(np.outer((1, 2), np.linspace(0, np.pi, len(times_s))))
    return np.sort(times_s + np.ptp(times_s) * random.normal(0, (0.05, 0.025)) @ waves)


def _from_rest(
    sample: Sample, speech: Utterance, count: int, random: np.random.Generator
) -> KeyFrames:
    """A word as if said alone: faded in from its sentence's opening, and out into its close."""
    # By its end a word is already forming the next, which a word said alone does not.
    start_s = sample.start_s - random.uniform(0.02, 0.06)
    end_s = sample.end_s - random.uniform(0, 0.2) * (sample.end_s - sample.start_s)
    # The word runs from 0 to 1 on this clock.
    lead_in, lead_out = random.uniform(0.1, (0.8, 1.0))
    clock = key_frame_times(-lead_in, 1 + lead_out, count, random)
    # A word said alone is drawn out unevenly, mostly in its vowel.
    progress = np.clip(clock, 0, 1) ** np.exp(random.normal(-0.1, 0.25))
    word_s = start_s + progress * (end_s - start_s)

    outside = np.maximum(-clock / lead_in, (clock - 1) / lead_out)
    opening_s = speech.start_s - 0.15 - outside * random.uniform(0.1, 0.6)
    closing_s = speech.end_s + random.uniform(0, 0.2) + outside * random.uniform(0.2, 0.7)
    # Many speakers wait with parted lips, and close them only afterwards.
    from_opening = (clock < 0.5) & (random.random() < 0.6)
    rest_s = np.where(from_opening, opening_s, closing_s)
    rest_share = np.clip(outside * random.uniform(1, 2.5), 0, 1).astype(np.float32)

    frames = frames_at(word_s, speech.times_s, speech.crops)
    fading = rest_share > 0
    rest = frames_at(rest_s[fading], speech.times_s, speech.crops)
    frames[fading] += (rest - frames[fading]) * rest_share[fading, None, None]
    return KeyFrames(frames, np.where(rest_share > 0.5, rest_s, word_s))
