"""Stretches of real sentences, of words in any order, of words said alone, and of other talk."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lipread.common.arrays import Floats
from lipread.common.numbers import DIGITS
from lipread.recognise.taught.encoder import CHUNK_FRAMES, FRAME_S, encoder_input
from lipread.recognise.words.chain import VIEW
from lipread.recognise.words.keyframes import frames_at
from lipread_train.chain.places import Places
from lipread_train.chain.splicing import Laid, spliced
from lipread_train.data.sentences import GridSentence, JavaneseSentence, Sentence, speaker_chances
from lipread_train.training.augment import Augmenter
from lipread_train.training.recipe import Recipe
from lipread_train.training.room import in_a_room

_TIMES_S = np.arange(CHUNK_FRAMES) * FRAME_S
_SENTENCE, _ROW, _BACKWARDS, _JAVANESE = 0.42, 0.4, 0.06, 0.12
"""Shares of a batch. GRID's sentences alone would teach that a digit always follows a letter."""
_DIGIT_CHANCE, _ALONE_CHANCE, _ROOM_CHANCE = 0.6, 0.3, 0.04


class _Stretch(NamedTuple):
    crops: Floats
    places: Floats
    looks: Floats


class Batches:
    """A batch depends only on the seed and its number, so a run can resume."""

    def __init__(
        self,
        grid: Sequence[GridSentence],
        javanese: Sequence[JavaneseSentence],
        places: Places,
        recipe: Recipe,
    ) -> None:
        self._grid, self._javanese, self._places, self._recipe = grid, javanese, places, recipe
        self._chances = speaker_chances(grid, recipe.speaker_balance)
        self._faces = [s.crops[::16].mean(axis=0, dtype="f") for s in (*grid, *javanese)]
        self._face_chances = speaker_chances([*grid, *javanese], 1.0)
        self._by_speaker: dict[str, list[GridSentence]] = defaultdict(list)
        for sentence in grid:
            self._by_speaker[sentence.speaker].append(sentence)

    def __getitem__(self, number: int) -> tuple[Floats, dict[str, Floats]]:
        recipe = self._recipe
        random = np.random.default_rng([recipe.seed, number])
        augmenter = Augmenter(VIEW, recipe.augmentation.at(number / recipe.steps), random)
        drawn = random.choice(len(self._grid), recipe.batch_size, p=self._chances)
        faces = random.choice(len(self._faces), recipe.batch_size, p=self._face_chances)
        stretches = [self._stretch(self._grid[index], random) for index in drawn]
        inputs = []
        for stretch, face in zip(stretches, faces, strict=True):
            wears = augmenter.happens(augmenter.settings.other_face)
            views = np.maximum(augmenter(stretch.crops, self._faces[face] if wears else None), 0)
            views = in_a_room(views.astype("f"), _TIMES_S, random, _ROOM_CHANCE)
            if augmenter.happens(augmenter.settings.low_frame_rate):
                views = frames_at(_TIMES_S, _TIMES_S[::2], views[::2])
            inputs.append(encoder_input(views))
        places, looks = (np.stack([stretch[part] for stretch in stretches]) for part in (1, 2))
        return np.stack(inputs), {"places": places, "looks": looks}

    def _stretch(self, sentence: GridSentence, random: np.random.Generator) -> _Stretch:
        lot = random.uniform(0, _SENTENCE + _ROW + _BACKWARDS + _JAVANESE * bool(self._javanese))
        if lot < _ROW:
            return self._row(sentence, random)
        if lot < _ROW + _SENTENCE + _BACKWARDS:
            backwards = lot > _ROW + _SENTENCE
            moments_s = _moments_s(sentence, random)[:: -1 if backwards else 1]
            labels = self._places.of_grid(sentence.words, moments_s, backwards=backwards)
            return _Stretch(frames_at(moments_s, sentence.times_s, sentence.crops), *labels)
        talk = self._javanese[int(random.integers(len(self._javanese)))]
        moments_s = _moments_s(talk, random)
        crops = frames_at(moments_s, talk.times_s, talk.crops)
        return _Stretch(crops, *self._places.of_javanese(talk, moments_s))

    def _row(self, first: GridSentence, random: np.random.Generator) -> _Stretch:
        """GRID is spoken fast, and people who mouth words draw them out, so most are slowed."""
        own = self._by_speaker[first.speaker]
        alone = random.random() < _ALONE_CHANCE
        slowness, longest_gap_s = random.uniform(-0.1, 0.7), random.choice([0.02, 0.2, 0.4])
        time_s = random.uniform(0.1, 0.5) if alone else random.uniform(-0.3, 0.2)
        row: list[Laid] = []
        while time_s < _TIMES_S[-1] and not (alone and row):
            sentence = own[random.integers(len(own))]
            numbers = [n for n, (word, _, _) in enumerate(sentence.words) if word in DIGITS]
            is_digit = numbers and random.random() < _DIGIT_CHANCE
            number = numbers[0] if is_digit else int(random.integers(len(sentence.words)))
            _, start_s, end_s = sentence.words[number]
            end_s = time_s + (end_s - start_s) * np.exp(slowness + random.normal(0, 0.12))
            row.append(Laid(sentence, number, time_s, end_s))
            time_s = end_s + random.uniform(0, longest_gap_s)
        times_s = _TIMES_S + np.interp(_TIMES_S, _TIMES_S[::5], random.normal(0, 0.025, 7))
        rest = row[0].sentence.crops[random.choice([0, -1])]
        crops = spliced(row, times_s, rest, random.uniform(0.04, 0.2))
        words = [(laid.word, laid.start_s, laid.end_s) for laid in row]
        return _Stretch(crops, *self._places.of_grid(words, times_s))


def _moments_s(sentence: Sentence, random: np.random.Generator) -> Floats:
    knots = np.linspace(0, CHUNK_FRAMES, 6)
    wander = np.interp(np.arange(CHUNK_FRAMES), knots, random.normal(0, 0.15, len(knots)))
    moments_s = np.cumsum(FRAME_S * np.exp(random.uniform(-0.35, 0.25) + wander))
    moments_s += random.uniform(sentence.start_s + 0.15, sentence.end_s - 0.15) - moments_s.mean()
    clipped: Floats = moments_s.clip(sentence.times_s[0], sentence.times_s[-1])
    return clipped
