"""Stretches of one person's crops, labelled by frame: sentences, words said alone, and rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lipread.common.arrays import Floats, Ints
from lipread.drawn import DIGITS, Speaker
from lipread.drawn.speech import Shape, Speech
from lipread.face.mouths import MouthOnly
from lipread.recognise.words.keyframes import frames_at
from lipread_train.data.sentences import GridSentence, Sentence

FRAME_S = 0.04
SPEECH, SILENCE, EITHER = 1.0, 0.0, np.nan
_LEAD_S, _TRAIL_S, _SETTLING_S = 0.08, 0.04, 0.18
"""Lips move before a sound and after it. For a while longer they may or may not."""


class Act(NamedTuple):
    crops: Floats
    labels: Floats
    windows: Floats
    """For each frame: the window's travel in x and y, its width, and whether it jumped."""

    @classmethod
    def from_crops(cls, crops: Floats, labels: Floats | float) -> "Act":
        still = np.tile([0.0, 0.0, 1.0, 0.0], (len(crops), 1))
        return cls(crops, np.broadcast_to(labels, len(crops)).copy(), still)


def real_acts(own: Sequence[Sentence], random: np.random.Generator) -> Iterator[Act]:
    """`own` are one speaker's sentences."""
    sentence = own[random.choice(len(own))]
    while True:
        kind = random.random()
        if kind < (0.25 if isinstance(sentence, GridSentence) else 0.65):
            whole = _whole(sentence, random)
            yield _with_still_lips(whole, random) if random.random() < 0.25 else whole
            sentence = own[random.choice(len(own))]
        elif kind < 0.93:
            yield _said_alone(sentence, random)
        else:
            yield _one_way(sentence, random)


def drawn_acts(random: np.random.Generator) -> Iterator[Act]:
    """Words too, or a drawn face would pass for silence by its look."""
    speaker = Speaker(int(random.integers(100, 10_000)), sway=random.uniform(0, 3))
    while True:
        words = [str(random.choice([*DIGITS, *["x" * random.integers(1, 30)] * 4]))]
        pace = np.exp(random.uniform(-0.5, 0.3))
        take = speaker.say(*words, take=int(random.integers(1000)), rest_s=0.1, pace=pace)
        if random.random() < 0.4:
            take = replace(take, speech=_smile_or_yawn(random))
        frames = list(take.frames(1 / FRAME_S, mouth=True, noise=0))
        crops = np.array([MouthOnly().find(frame).crop for frame in frames], np.float32)
        spoken = [any(s.start_s <= f.time_s <= s.end_s for s in take.spans) for f in frames]
        holds = take.spans and random.random() < 0.2
        repeats = _holding_a_vowel(crops, crops[0], random) if holds else 1
        yield Act.from_crops(crops.repeat(repeats, axis=0), np.repeat(spoken, repeats) * SPEECH)


def _smile_or_yawn(random: np.random.Generator) -> Speech:
    if random.random() < 0.6:
        shape = Shape(0.1, 1.2, random.uniform(0, 0.5), 1.0)
        steps_s = random.uniform((0.25, 1.0, 0.4), (0.7, 2.0, 1.0))
    else:
        shape = Shape(1.5, random.uniform(-0.4, 0.2), 1.6, 0.3)
        steps_s = random.uniform((0.7, 0.9, 0.5), (1.3, 1.8, 1.0))
    held = np.array(shape) * random.uniform(0.5, 1)
    return Speech((), np.cumsum([0, *steps_s]), np.array([0 * held, held, held, 0 * held]))


def _whole(sentence: Sentence, random: np.random.Generator) -> Act:
    """A halt inside a sentence counts as speech, so that the judge waits where it can tell."""
    times_s = sentence.times_s
    moments_s = np.arange(times_s[0], times_s[-1], FRAME_S * np.exp(random.uniform(-0.45, 0.2)))
    # A face never rests: the frames after the sentence are played to and fro.
    if (after_s := times_s[-1] - sentence.end_s - _TRAIL_S - _SETTLING_S) > 0:
        steps_s = np.full(random.integers(40), FRAME_S * random.uniform(0.3, 1))
        back_s = after_s * np.sin(np.cumsum(steps_s) / max(after_s, 0.4)) ** 2
        moments_s = np.append(moments_s, times_s[-1] - back_s)
    outside_s = np.maximum(
        sentence.start_s - _LEAD_S - moments_s, moments_s - sentence.end_s - _TRAIL_S
    )
    labels = np.select([outside_s <= 0, outside_s < _SETTLING_S], [SPEECH, EITHER], SILENCE)
    seen = [(*mouth.window, mouth.jumped) for mouth in sentence.mouths if mouth.window]
    centres, acrosses, jumped = np.array(seen).T
    travel, widths = (centres - centres[0]) / abs(acrosses[0]), abs(acrosses / acrosses[0])
    path = [np.interp(moments_s, times_s, part) for part in (travel.real, travel.imag, widths)]
    jumps = np.diff(np.floor(np.interp(moments_s, times_s, np.cumsum(jumped.real))), prepend=0)
    crops = frames_at(moments_s, times_s, sentence.crops)
    return Act(crops, labels, np.column_stack([*path, jumps > 0]))


def _with_still_lips(act: Act, random: np.random.Generator) -> Act:
    """Real heads move most while they speak. With one frame's lips pasted on, they only move."""
    lips = act.crops[random.choice([0, -1])].copy()
    _, height, width = act.crops.shape
    ys, xs = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    cover = np.clip(5 * (random.uniform(0.8, 1.0) - np.hypot(xs, 0.9 * (ys - 0.1))), 0, 1)
    gains = act.crops.mean(axis=(1, 2), keepdims=True) / lips.mean()
    crops = act.crops + (lips * gains - act.crops) * cover.astype("f")
    return Act(crops, np.full(len(crops), SILENCE), act.windows)


def _said_alone(sentence: Sentence, random: np.random.Generator) -> Act:
    """A piece of a sentence, at any pace, that rises from rest and sinks back. It may be faint."""
    length_s = min(random.uniform(0.15, 0.7), sentence.end_s - sentence.start_s)
    start_s = random.uniform(sentence.start_s, sentence.end_s - length_s)
    moments_s = np.arange(start_s, start_s + length_s, FRAME_S * np.exp(random.uniform(-0.8, 0.35)))
    crops = frames_at(moments_s, sentence.times_s, sentence.crops)
    before = after = rest = _rest_of(sentence, random)
    if random.random() < 0.25:
        crops = crops.repeat(_holding_a_vowel(crops, rest, random), axis=0)
    elif length_s > 0.3:
        # Some people rest with parted lips, so a word need not start or end far from itself.
        before, after = (edge if random.random() < 0.35 else rest for edge in crops[[0, -1]])
    rise = rest_between(before, crops[0], random.uniform(0.08, 0.3)).crops
    fall = rest_between(crops[-1], after, random.uniform(0.08, 0.3)).crops
    rise, fall = (rise if before is rest else rise[:1]), (fall if after is rest else fall[:1])
    is_twitch = random.random() < 0.06
    size = random.uniform(0.03, 0.12) if is_twitch else min(1, random.uniform(0.3, 1.3))
    crops = before + (np.concatenate([rise, crops, fall]) - before) * size
    return Act.from_crops(crops, SILENCE if is_twitch else SPEECH)


def _holding_a_vowel(crops: Floats, rest: Floats, random: np.random.Generator) -> Ints:
    """How often each frame is shown."""
    widest = np.abs(crops - rest).mean(axis=(1, 2)).argmax()
    held = widest if random.random() < 0.7 else random.integers(len(crops))
    repeats: Ints = 1 + (np.arange(len(crops)) == held) * random.integers(4, 20)
    return repeats


def _one_way(sentence: Sentence, random: np.random.Generator) -> Act:
    """The mouth falls open, shuts or starts to smile, and stays so."""
    moment_s = random.uniform(sentence.start_s, sentence.end_s, 1)
    ends = [_rest_of(sentence, random), frames_at(moment_s, sentence.times_s, sentence.crops)[0]]
    first, last = ends if random.random() < 0.6 else ends[::-1]
    shares = np.minimum(np.arange(random.integers(35, 50), dtype="f") / random.integers(1, 14), 1)
    return Act.from_crops(first + (last - first) * shares[:, None, None], SILENCE)


def _rest_of(sentence: Sentence, random: np.random.Generator) -> Floats:
    rest: Floats = sentence.crops[random.choice([0, -1])].astype(np.float32)
    return rest


def rest_between(first: Floats, last: Floats, seconds: float) -> Act:
    shares = np.linspace(0, 1, round(seconds / FRAME_S), dtype=np.float32)[:, None, None]
    return Act.from_crops(first + (last - first) * shares, SILENCE)
