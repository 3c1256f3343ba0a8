"""A profile's words as a reader's vocabulary."""

from collections.abc import Sequence

import numpy as np

from lipread.arrays import Floats
from lipread.profiles.check import Check
from lipread.profiles.store import Profile
from lipread.reading import Reading
from lipread.words.network import WordNetwork
from lipread.words.utterance import Utterance
from lipread.words.vocabulary import choose_words, rank


class TaughtVocabulary:
    """Follows the profile: takes that anyone adds or forgets count from the next reading on."""

    def __init__(
        self, network: WordNetwork, profile: Profile, words: Sequence[str] | None = None
    ) -> None:
        self._network, self.profile = network, profile
        self._wanted = None if words is None else choose_words(words, profile.words)
        self._vectors: dict[str, Floats] = {}
        self._takes: dict[str, str | None] = {}
        self.learn()

    @property
    def words(self) -> tuple[str, ...]:
        known = self.profile.words
        return known if self._wanted is None else tuple(w for w in self._wanted if w in known)

    def learn(self) -> None:
        """Catch up with the profile now, so that the next reading does not have to."""
        takes = self.profile.takes()
        for take in takes.keys() - self._vectors.keys():
            if utterance := self.profile.utterance(take):
                self._vectors[take] = self._describe(utterance)
        self._takes = {take: word for take, word in takes.items() if take in self._vectors}

    def read(self, utterance: Utterance) -> Reading:
        self.learn()
        return self._read(utterance, None)

    def check(self) -> Check:
        self.learn()
        utterances = {take: self.profile.utterance(take) for take in self._takes}
        return Check.from_readings(
            self._takes, {take: self._read(said, take) for take, said in utterances.items() if said}
        )

    def _describe(self, utterance: Utterance) -> Floats:
        sequence = self._network(utterance).sequence
        seen = self._network.bundle.preprocessing.network_input(utterance)[:, ::2, ::2, 1]
        parts = (sequence - sequence.mean(axis=0)).ravel(), seen.ravel()
        return np.concatenate([part / (np.linalg.norm(part) + 1e-6) for part in parts]) / 2**0.5

    def _read(self, utterance: Utterance, without: str | None) -> Reading:
        words = self.words
        if not words:
            return Reading(start=utterance.start_s, end=utterance.end_s)
        vector = self._describe(utterance)
        best = dict.fromkeys(words, -1.0)
        unknown = 0.4
        for take, word in self._takes.items():
            likeness = -1.0 if take == without else float(self._vectors[take] @ vector)
            if word in best:
                best[word] = max(best[word], likeness)
            else:
                unknown = max(unknown, likeness)
        odds = np.exp(30 * np.array([*best.values(), unknown]))
        return rank(utterance, words, odds[:-1] / odds.sum(), 0.5)
