"""Words that nobody said, made from one speaker's takes.

A network that has met only its own words answers any speech with the nearest of them. These lie
close around each word, and teach it where the word ends.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from lipread.common.arrays import Floats
from lipread.recognise.words.keyframes import frames_at
from lipread.recognise.words.preprocessing import Preprocessing
from lipread_train.data.samples import Sample


def made_up_inputs(
    samples: Sequence[Sample], preprocessing: Preprocessing, count: int
) -> Iterator[Floats]:
    """For a test: near misses only, not augmented, and the same each time."""

    def key_frames(sample: Sample) -> Floats:
        utterance = sample.utterance()
        return frames_at(preprocessing.key_times(utterance), utterance.times_s, utterance.crops)

    random = np.random.default_rng(0)
    for index in random.integers(len(samples), size=count).tolist() if samples else ():
        clip = samples[index].clip
        others = [s for s in samples if s.clip.speaker == clip.speaker and s.clip.word != clip.word]
        second = key_frames(others[random.integers(len(others))]) if others else None
        frames = made_up_word(key_frames(samples[index]), second, random, near=True)
        yield preprocessing.channels(preprocessing.look(frames))


def made_up_word(
    first: Floats, second: Floats | None, random: np.random.Generator, *, near: bool = False
) -> Floats:
    """From the key frames of two different words, or of one if the speaker has no other.

    `near` leaves out the kinds that move as no real word does, and that hardly ever pass.
    """
    if second is None:
        kind = (_run_together, _swapped, _halved)[random.integers(3)]
        return first[::-1] if random.random() < 0.3 else kind(first, first, random)
    kinds = (crossed, crossed, _reversed, _patched, *(() if near else (_run_together, _swapped)))
    return kinds[random.integers(len(kinds))](first, second, random)


def crossed(first: Floats, second: Floats, random: np.random.Generator) -> Floats:
    """One's start and the other's end.

    Two takes of one word are crossed too, and keep their word, so that a seam is no clue.
    """
    cut = random.uniform(0.35, 0.65) * (len(first) - 1)
    shares = np.clip((np.arange(len(first), dtype=np.float32) - cut) / 2 + 0.5, 0, 1)
    frames: Floats = first + (_lit_like(first, second) - first) * shares[:, None, None]
    return frames


def _run_together(first: Floats, second: Floats, random: np.random.Generator) -> Floats:
    joined = np.concatenate([first, _lit_like(first, second)])
    return _part(joined, random.uniform(0, 0.25), random.uniform(0.75, 1), len(first))


def _reversed(first: Floats, second: Floats, random: np.random.Generator) -> Floats:
    return (first if random.random() < 0.6 else crossed(first, second, random))[::-1]


def _swapped(first: Floats, second: Floats, random: np.random.Generator) -> Floats:
    """Between the rest at both ends, the later sounds come first."""
    frames = first.copy()
    middle = frames[1:-1]
    middle[:] = np.roll(middle, round(len(middle) * random.uniform(0.35, 0.65)), axis=0)
    return frames


def _patched(first: Floats, second: Floats, random: np.random.Generator) -> Floats:
    """Half of each, from anywhere in it."""
    starts = random.uniform(0, (0.2, 0.5))
    halves = [
        _part(frames, start, start + 0.5, len(first) // 2)
        for frames, start in zip((first, _lit_like(first, second)), starts, strict=True)
    ]
    return np.concatenate(halves)


def _halved(first: Floats, second: Floats, random: np.random.Generator) -> Floats:
    """Some way into the word, or out of it, and back the same way."""
    frames = first if random.random() < 0.5 else second[::-1]
    half = _part(frames, 0, random.uniform(0.25, 0.5), len(first) // 2)
    return np.concatenate([half, half[::-1]])


def _part(frames: Floats, start: float, end: float, count: int) -> Floats:
    return frames_at(np.linspace(start, end, count), np.linspace(0, 1, len(frames)), frames)


def _lit_like(first: Floats, second: Floats) -> Floats:
    """The two may be from different days. Both begin and end at rest, so that is what differs."""
    frames: Floats = second + (first[[0, -1]] - second[[0, -1]]).mean(axis=0)
    return frames
