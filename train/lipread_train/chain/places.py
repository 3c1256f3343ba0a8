"""The chain network's classes: rest, each place in each word, and then other talk."""

from collections.abc import Sequence

import numpy as np

from lipread.common.arrays import Floats
from lipread_train.data.sentences import GridSentence, JavaneseSentence
from lipread_train.training import phonemes

_BLUR = 0.5
"""In places. The timing is never exact, so a moment is shared with the neighbouring places."""
_TALK_PLACES = 24
"""For each Javanese sentence. Telling them apart makes the network read six more faces."""
_SOUNDING_S, _SETTLING_S = 0.06, 0.25


class Places:
    def __init__(self, grid: Sequence[GridSentence], javanese: Sequence[JavaneseSentence]) -> None:
        words = sorted({word for sentence in grid for word, _, _ in sentence.words})
        self.of_words = {word: len(phonemes.looks_of(word)) + 1 for word in words}
        talk = dict.fromkeys(sorted({sentence.text for sentence in javanese}), _TALK_PLACES)
        self._spans, first = {}, 1
        for name, length in (self.of_words | talk).items():
            self._spans[name] = slice(first, first + length)
            first += length
        self.count = first + 1
        """The last class is speech played backwards: talk that is no word, on GRID's own faces."""

    def unknown(self, frames: int) -> tuple[Floats, Floats]:
        """Shares of the places, and of their looks. A row of zeros teaches nothing."""
        return np.zeros((frames, self.count), "f"), np.zeros((frames, phonemes.LOOK_COUNT), "f")

    def of_grid(
        self, words: Sequence[tuple[str, float, float]], times_s: Floats, *, backwards: bool = False
    ) -> tuple[Floats, Floats]:
        places, looks = self.unknown(len(times_s))
        for word, start_s, end_s in words:
            progress = (times_s - start_s) / (end_s - start_s)
            if (inside := (progress >= 0) & (progress < 1) & ~looks.any(axis=1)).any():
                if backwards:
                    places[inside, -1] = 1
                else:
                    self._share(places, inside, word, progress[inside])
                own = np.array(phonemes.looks_of(word))
                looks[inside, own[(progress[inside] * len(own)).astype(int)]] = 1
        resting = ~looks.any(axis=1)
        places[resting, 0] = looks[resting, phonemes.REST] = 1
        return places, looks

    def of_javanese(self, sentence: JavaneseSentence, times_s: Floats) -> tuple[Floats, Floats]:
        places, looks = self.unknown(len(times_s))
        away_s = abs(times_s[:, None] - sentence.spoken_s).min(axis=1)
        places[away_s > _SETTLING_S, 0] = 1
        inside = away_s < _SOUNDING_S
        places_s = np.interp(times_s[inside], sentence.spoken_s, sentence.places_s)
        self._share(places, inside, sentence.text, places_s / sentence.places_s[-1])
        return places, looks

    def _share(self, places: Floats, rows: Floats, name: str, progress: Floats) -> None:
        span = self._spans[name]
        places[rows, span] = phonemes.shares_of_places(progress, span.stop - span.start, _BLUR)
