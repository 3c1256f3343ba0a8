"""Whole sentences of GRID and the Javanese set, with what is said at each moment."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from lipread.common.arrays import Floats, Image
from lipread.face.mouths import Mouth
from lipread_train.data.footage import mouths_of
from lipread_train.data.grid import read_alignment
from lipread_train.data.sound import HOP_S, Sound, places_in_sentence
from lipread_train.data.splits import sentence_side

_LEAST_SEEN_SHARE = 0.8


@dataclass(frozen=True)
class Sentence:
    speaker: str
    mouths: list[Mouth]
    start_s: float
    end_s: float

    @cached_property
    def times_s(self) -> Floats:
        return np.array([mouth.time_s for mouth in self.mouths if mouth.crop is not None])

    @cached_property
    def crops(self) -> Image:
        return np.stack([mouth.crop for mouth in self.mouths if mouth.crop is not None])

    @property
    def is_seen(self) -> bool:
        return len(self.times_s) >= _LEAST_SEEN_SHARE * len(self.mouths)


@dataclass(frozen=True)
class GridSentence(Sentence):
    words: list[tuple[str, float, float]]
    """Each with its start and end."""
    side: str
    """Whether it is for training, validation or the test, as `sentence_side` names them."""


@dataclass(frozen=True)
class JavaneseSentence(Sentence):
    text: str
    """The name of the sentence."""
    spoken_s: Floats
    """The moments at which there is sound."""
    places_s: Floats
    """For each of them, when the same sound comes in the mean take of this sentence."""


def grid_sentences(grid: Path) -> list[GridSentence]:
    videos = sorted(grid.glob("*/*.mp4"))
    sentences = []
    for video, mouths in zip(videos, mouths_of(videos), strict=True):
        words = read_alignment(video.with_suffix(".align"))
        side, bounds_s = sentence_side(video.stem), (words[0][1], words[-1][2])
        sentences.append(GridSentence(video.parent.name, mouths, *bounds_s, words, side))
    return [sentence for sentence in sentences if sentence.is_seen]


def javanese_sentences(javanese: Path) -> list[JavaneseSentence]:
    videos = sorted(javanese.glob("*/*/*.mp4"))
    mouths = dict(zip(videos, mouths_of(videos), strict=True))
    by_text = defaultdict(list)
    for video in videos:
        by_text[video.parent.name].append(video)
    sentences = []
    for text, takes in by_text.items():
        sounds = list(map(Sound.from_video, takes))
        sentences += [
            JavaneseSentence(
                take.parts[-3], mouths[take], *sound.bounds_s, text, sound.speaking * HOP_S, places
            )
            for take, sound, places in zip(takes, sounds, places_in_sentence(sounds), strict=True)
        ]
    return [sentence for sentence in sentences if sentence.is_seen]


def speaker_chances(sentences: Sequence[Sentence], balance: float = 0.8) -> Floats:
    """For drawing sentences, so that GRID's first speaker does not drown the others."""
    _, speakers, counts = np.unique(
        [sentence.speaker for sentence in sentences], return_inverse=True, return_counts=True
    )
    weights: Floats = counts[speakers] ** -balance
    return weights / float(weights.sum())
