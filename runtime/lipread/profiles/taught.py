"""A profile's words as a reader's vocabulary."""

from collections.abc import Sequence

from lipread.profiles.learnt import Learner, Learnt
from lipread.profiles.store import Profile
from lipread.recognise.reading import Reading
from lipread.recognise.taught.decision import LEAST_CONFIDENCE
from lipread.recognise.vocabulary import choose_words, rank
from lipread.segment.utterance import Utterance


class TaughtVocabulary:
    """Follows the profile: takes that anyone adds or forgets count from the next reading on."""

    def __init__(self, profile: Profile, words: Sequence[str] | None = None) -> None:
        self.profile = profile
        self._learner = Learner(profile)
        self._learnt = Learnt.from_cache(profile)
        self._wanted: tuple[str, ...] | None = None
        if words is not None:
            self._wanted = choose_words(words, self.words)

    @property
    def words(self) -> tuple[str, ...]:
        learnt = self._if_current()
        return tuple(self._active(learnt.words if learnt else self.profile.words))

    def learn(self) -> Learnt:
        """Catch up with the profile now, so that the next reading does not have to."""
        if not (learnt := self._if_current() or Learnt.from_cache(self.profile)):
            learnt = self._learner.learn()
            learnt.cache(self.profile)
        self._learnt = learnt
        return learnt

    def read(self, utterance: Utterance) -> Reading:
        learnt = self.learn()
        active = self._active(learnt.words)
        if not (learnt.matcher and active):
            return Reading(start=utterance.start_s, end=utterance.end_s)
        # Inactive words keep their share, so that saying one gives "unknown" and no other word.
        confidences = learnt.matcher.confidences(utterance)[list(active.values())]
        return rank(utterance, list(active), confidences, LEAST_CONFIDENCE)

    def _if_current(self) -> Learnt | None:
        learnt = self._learnt
        return learnt if learnt and learnt.take_files == self.profile.take_files() else None

    def _active(self, words: Sequence[str | None]) -> dict[str, int]:
        places = {word: place for place, word in enumerate(words) if word is not None}
        return {word: places[word] for word in self._wanted or places if word in places}
