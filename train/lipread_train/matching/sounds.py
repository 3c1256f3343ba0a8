"""Name the sound at each moment of a sentence, so that it has one name whoever says it."""

from collections.abc import Sequence

import numpy as np

from lipread.common.arrays import Floats
from lipread_train.data.sentences import GridSentence, JavaneseSentence, Sentence
from lipread_train.training import phonemes

_JAVANESE_SOUND_S = 0.06
_BLUR = 0.6
"""In sounds. The timing is never exact, so a moment is shared with the neighbouring sounds."""
_SETTLING_S = 0.25
"""This close to speech the lips are neither at rest nor in a known sound."""


class Sounds:
    """Rest, then each place in each GRID word, then each place in each Javanese sentence."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        lengths: dict[str, int] = {}
        for sentence in sentences:
            if isinstance(sentence, GridSentence):
                lengths |= {word: len(phonemes.looks_of(word)) + 1 for word, _, _ in sentence.words}
            elif isinstance(sentence, JavaneseSentence):
                lengths[sentence.text] = round(sentence.places_s[-1] / _JAVANESE_SOUND_S)
        self._spans, self.count = {}, 1
        for name, length in sorted(lengths.items()):
            self._spans[name] = slice(self.count, self.count + length)
            self.count += length

    def at(self, sentence: Sentence, times_s: Floats) -> tuple[Floats, Floats]:
        """Shares of the sounds, and of their looks. A row is all zero where nothing is known."""
        sounds = np.zeros((len(times_s), self.count), np.float32)
        looks = np.zeros((len(times_s), phonemes.LOOK_COUNT), np.float32)
        if isinstance(sentence, GridSentence):
            resting = np.maximum(sentence.start_s - times_s, times_s - sentence.end_s) > _SETTLING_S
            looks[resting, phonemes.REST] = sounds[resting, 0] = 1
            for word, start_s, end_s in sentence.words:
                progress = (times_s - start_s) / (end_s - start_s)
                if (inside := (progress >= 0) & (progress < 1)).any():
                    self._share(sounds, inside, word, progress[inside])
                    own = np.array(phonemes.looks_of(word))
                    looks[inside, own[(progress[inside] * len(own)).astype(int)]] = 1
        elif isinstance(sentence, JavaneseSentence):
            away_s = abs(times_s[:, None] - sentence.spoken_s).min(axis=1)
            sounds[away_s > _SETTLING_S, 0] = 1
            inside = away_s < _JAVANESE_SOUND_S
            places_s = np.interp(times_s[inside], sentence.spoken_s, sentence.places_s)
            self._share(sounds, inside, sentence.text, places_s / sentence.places_s[-1])
        return sounds, looks

    def _share(self, sounds: Floats, rows: Floats, name: str, progress: Floats) -> None:
        span = self._spans[name]
        sounds[rows, span] = phonemes.shares_of_places(progress, span.stop - span.start, _BLUR)
