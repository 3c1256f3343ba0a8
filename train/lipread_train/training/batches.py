"""Draw augmented batches. A batch depends only on the seed and its number, so a run can resume."""

import functools
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lipread.common.arrays import Floats, Ints
from lipread_train.data.samples import Sample
from lipread_train.training import phonemes
from lipread_train.training.augment import Augmenter
from lipread_train.training.made_up import crossed, made_up_word
from lipread_train.training.no_word import draw_no_word
from lipread_train.training.recipe import Augmentation, Recipe
from lipread_train.training.timing import KeyFrames, draw_key_frames

_ACTIVE_WORD_WEIGHT = 1.7
_MOST_NEGATIVE_SHARE = 0.15


class Batch(NamedTuple):
    inputs: Floats
    words: Floats
    """A row of target shares for each clip, with "no word" last."""
    looks: Floats
    """The same for each key frame's sound; all zero where that is not known."""


class Batches:
    def __init__(
        self,
        samples: Sequence[Sample],
        words: Sequence[str],
        active: Sequence[str],
        recipe: Recipe,
        negatives: Sequence[Sample] = (),
    ) -> None:
        self._samples = [sample for sample in samples if sample.clip.word in words]
        self._negatives = list(negatives)
        # Each is drawn about as often as a word's clip, or a few would be learnt by heart.
        self._negative_share = min(_MOST_NEGATIVE_SHARE, len(negatives) / len(self._samples))
        self._recipe = recipe
        self._classes = {word: index for index, word in enumerate(words)}
        self._sentences: dict[str, list[Sample]] = defaultdict(list)
        self._by_speaker: dict[str, list[Sample]] = defaultdict(list)
        for sample in sorted([*samples, *negatives], key=lambda sample: sample.start_s):
            self._sentences[sample.digest].append(sample)
        for sample in self._samples:
            self._by_speaker[sample.clip.speaker].append(sample)
        self._has_looks = all(
            s.clip.in_sentence and phonemes.is_known(s.clip.word) for s in samples
        )
        self._made_up_share = 0.0 if self._has_looks else recipe.made_up_share
        # Each mapped track holds a file open, and macOS allows only 256.
        self._track = functools.lru_cache(200)(lambda digest: self._sentences[digest][0].track())
        self._chances = _drawing_chances(self._samples, active, recipe.speaker_balance)

    def __getitem__(self, number: int) -> Batch:
        recipe = self._recipe
        random = np.random.default_rng([recipe.seed, number])
        settings = recipe.augmentation.at(number / recipe.steps)
        augmenter = Augmenter(recipe.preprocessing, settings, random)
        drawn = random.choice(len(self._samples), recipe.batch_size, p=self._chances)
        samples = [self._samples[index] for index in drawn]
        examples = [
            self._example(sample, samples[index - 1], augmenter, random)
            for index, sample in enumerate(samples)
        ]
        inputs, classes, looks = (np.stack(column) for column in zip(*examples, strict=True))
        batch = Batch(
            inputs, _one_hot(classes, len(self._classes) + 1), _one_hot(looks, phonemes.LOOK_COUNT)
        )
        if not augmenter.happens(recipe.augmentation.mixup):
            return batch
        share = float(random.uniform(0, 0.4))
        return Batch(*(part + share * (np.roll(part, 1, axis=0) - part) for part in batch))

    def _example(
        self,
        sample: Sample,
        other: Sample,
        augmenter: Augmenter,
        random: np.random.Generator,
    ) -> tuple[Floats, int, Ints]:
        preprocessing, settings = self._recipe.preprocessing, augmenter.settings
        sentence = self._sentences[sample.digest]
        looks = np.full(preprocessing.frames, phonemes.UNKNOWN)
        word_class = len(self._classes)
        if (crops := self._no_word(sample, settings, random)) is None:
            crops, times_s = self._key_frames(sample, settings, random)
            word_class = self._classes[sample.clip.word]
            if self._has_looks:
                looks = phonemes.looks_at(times_s, sentence, self._recipe.withheld_words)
            elif self._made_up_share and augmenter.happens(self._made_up_share / 2):
                twin = self._same_speaker(sample, random, same_word=True) or sample
                crops = crossed(crops, self._key_frames(twin, settings, random).crops, random)
        other_face = None
        if augmenter.happens(settings.other_face):
            other_face = self._track(other.digest)["crop"][::16].mean(axis=0, dtype=np.float32)
        return preprocessing.channels(augmenter(crops, other_face)), word_class, looks

    def _key_frames(
        self, sample: Sample, settings: Augmentation, random: np.random.Generator
    ) -> KeyFrames:
        sentence, track = self._sentences[sample.digest], self._track(sample.digest)
        return draw_key_frames(
            sample, sentence, track, self._recipe.preprocessing, settings, random
        )

    def _no_word(
        self, sample: Sample, settings: Augmentation, random: np.random.Generator
    ) -> Floats | None:
        """A pause, a negative or a made-up word, each in its share of the calls."""
        lot = random.random()
        if (lot := lot - self._recipe.no_word_share) < 0:
            sentence, track = self._sentences[sample.digest], self._track(sample.digest)
            return draw_no_word(sentence, track, self._recipe.preprocessing.frames, random)
        if (lot := lot - self._negative_share) < 0:
            negative = self._negatives[random.integers(len(self._negatives))]
            return self._key_frames(negative, settings, random).crops
        # Real negatives take the place of some made-up ones.
        if lot >= self._made_up_share - self._negative_share / 2:
            return None
        other = self._same_speaker(sample, random, same_word=False)
        second = self._key_frames(other, settings, random).crops if other else None
        return made_up_word(self._key_frames(sample, settings, random).crops, second, random)

    def _same_speaker(
        self, sample: Sample, random: np.random.Generator, *, same_word: bool
    ) -> Sample | None:
        own = self._by_speaker[sample.clip.speaker]
        fitting = [other for other in own if (other.clip.word == sample.clip.word) == same_word]
        return fitting[random.integers(len(fitting))] if fitting else None


def _drawing_chances(samples: Sequence[Sample], active: Sequence[str], balance: float) -> Floats:
    speakers = Counter(sample.clip.speaker for sample in samples)
    words = Counter(sample.clip.word for sample in samples)
    weights = np.array(
        [
            speakers[clip.speaker] ** -balance
            * words[clip.word] ** -0.5
            * (_ACTIVE_WORD_WEIGHT if clip.word in active else 1)
            for clip in (sample.clip for sample in samples)
        ]
    )
    chances: Floats = weights / weights.sum()
    return chances


def _one_hot(indices: Ints, count: int) -> Floats:
    rows: Floats = (indices[..., np.newaxis] == np.arange(count)).astype(np.float32)
    return rows
