"""Stretches of sentences, each shown twice: at another pace, on another face, in another room."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from lipread.common.arrays import Floats
from lipread.recognise.taught.encoder import FRAME_S, VIEW_WH, encoder_input
from lipread.recognise.words.keyframes import frames_at
from lipread.recognise.words.preprocessing import Preprocessing
from lipread_train.data.sentences import Sentence
from lipread_train.matching.sounds import Sounds
from lipread_train.training.augment import Augmenter
from lipread_train.training.recipe import Augmentation
from lipread_train.training.room import in_a_room

FRAMES, PAIRS = 24, 10
_VIEW = Preprocessing(width=VIEW_WH[0], height=VIEW_WH[1])
_AUGMENTATION = Augmentation(
    share=0.95, zoom=0.26, shift=0.11, shadows=0.7, time_mask=0.03, blur=0.5, salt_and_pepper=0.0
)
_ROOM_CHANCE, _HALT_CHANCE, _LOW_RATE_CHANCE = 0.12, 0.15, 0.35
_ALONE_CHANCE, _TREMBLE_CHANCE = 0.35, 0.4
_SAME_MOMENT_S = 0.035


class Batches:
    """A batch depends only on the seed and its number, so a run can resume."""

    def __init__(
        self, sentences: Sequence[Sentence], chances: Floats, sounds: Sounds, seed: int
    ) -> None:
        self._sentences, self._chances, self._sounds, self._seed = sentences, chances, sounds, seed

    def __getitem__(self, number: int) -> tuple[Floats, dict[str, Any]]:
        random = np.random.default_rng([self._seed, number])
        augmenter = Augmenter(_VIEW, _AUGMENTATION, random)
        drawn = random.choice(len(self._sentences), PAIRS, p=self._chances)
        inputs, labels, partners = [], [], []
        for index, other in zip(drawn, np.roll(drawn, 1), strict=True):
            sentence = self._sentences[index]
            middle_s = random.uniform(sentence.start_s + 0.1, sentence.end_s - 0.1)
            pair_s = [_moments_s(middle_s, sentence, random) for _ in range(2)]
            half_s = random.uniform(0.12, 0.35) if augmenter.happens(_ALONE_CHANCE) else np.inf
            for own_s, others_s in (pair_s, pair_s[::-1]):
                # As a word said alone, which rises from rest and sinks back.
                rests = np.clip((abs(own_s - middle_s) - half_s) / random.uniform(0.05, 0.2), 0, 1)
                crops = _crops(sentence, own_s, rests, random)
                inputs.append(
                    encoder_input(_views(crops, self._sentences[other], augmenter, random))
                )
                spoken = rests[:, None] < 0.3
                labels.append([spoken * shares for shares in self._sounds.at(sentence, own_s)])
                partners.append(spoken * _same_moments(own_s, others_s))
        sounds, looks = map(np.stack, zip(*labels, strict=True))
        return np.stack(inputs), {"sounds": sounds, "looks": looks, "twins": np.stack(partners)}


def _moments_s(middle_s: float, sentence: Sentence, random: np.random.Generator) -> Floats:
    """GRID is spoken fast, and people who mouth a word draw it out, so most are slowed."""
    wander = np.interp(np.arange(FRAMES), np.linspace(0, FRAMES, 5), random.normal(0, 0.2, 5))
    steps_s = FRAME_S * np.exp(random.uniform(-0.6, 0.45) + wander)
    if random.random() < _HALT_CHANCE:
        first = random.integers(FRAMES)
        steps_s[first : first + random.integers(3, 10)] = 0
    moments_s = np.cumsum(steps_s)
    moments_s += middle_s + random.uniform(-0.12, 0.12) - moments_s.mean()
    clipped: Floats = moments_s.clip(sentence.times_s[0], sentence.times_s[-1])
    return clipped


def _crops(
    sentence: Sentence, moments_s: Floats, rests: Floats, random: np.random.Generator
) -> Floats:
    every = random.integers(2, 4) if random.random() < _LOW_RATE_CHANCE else 1
    kept = np.s_[random.integers(every) :: every]
    crops = frames_at(moments_s, sentence.times_s[kept], sentence.crops[kept])
    if rests.any():
        crops += (sentence.crops[random.choice([0, -1])] - crops) * rests.astype("f")[:, None, None]
    return crops


def _views(
    crops: Floats, other: Sentence, augmenter: Augmenter, random: np.random.Generator
) -> Floats:
    other_face = None
    if augmenter.happens(augmenter.settings.other_face):
        other_face = other.crops[::16].mean(axis=0, dtype=np.float32)
    views = np.maximum(augmenter(crops, other_face), 0, dtype=np.float32)
    if augmenter.happens(_TREMBLE_CHANCE):
        centres = (np.array(VIEW_WH) - 1) / 2 + random.normal(
            0, random.uniform(0, 0.6), (FRAMES, 2)
        )
        pairs = zip(views, centres.tolist(), strict=True)
        views = np.stack([cv2.getRectSubPix(view, VIEW_WH, centre) for view, centre in pairs])
    return in_a_room(views, np.arange(FRAMES) * FRAME_S, random, _ROOM_CHANCE)


def _same_moments(own_s: Floats, others_s: Floats) -> Floats:
    """For each frame, shares of the twin's frames. All zero where the twin lacks that moment."""
    nearness = np.exp(-0.5 * np.minimum(((own_s[:, None] - others_s) / _SAME_MOMENT_S) ** 2, 30))
    has_it = nearness.max(axis=1, keepdims=True) > 0.6
    shares: Floats = (has_it * nearness / nearness.sum(axis=1, keepdims=True)).astype(np.float32)
    return shares
