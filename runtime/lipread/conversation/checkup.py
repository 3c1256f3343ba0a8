"""A check-up: fresh takes that are read, and taught only on request."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lipread.common.errors import LipreadError
from lipread.conversation.lesson import Lesson
from lipread.conversation.prompts import plan_prompts
from lipread.profiles.following import FollowedProfile
from lipread.recognise.vocabulary import choose_words
from lipread.segment.utterance import Utterance

CHECKUP_TAKES = 3
_ENOUGH_SHARE = 2 / 3


@dataclass(frozen=True)
class WordResult:
    word: str
    takes: int
    right: int
    mistaken_for: tuple[str, ...]


class CheckUp:
    """Holds a lesson's takes in memory. Without `words`, it tries all that are taught."""

    def __init__(
        self, taught: FollowedProfile, words: Sequence[str] = (), threshold: float | None = None
    ) -> None:
        self._taught = taught
        taught.catch_up()
        self._recogniser = taught.learnt.recogniser.at(threshold)
        if not (known := self._recogniser.words):
            raise LipreadError(f"the profile {taught.profile.name!r} has no words; teach it some")
        self.words = choose_words(words, known) if words else known
        self._takes: list[tuple[str, Utterance, str | None]] = []
        self.added: int | None = None
        """How many takes `teach` has added."""

    def lesson(self, takes: int, *, live: bool) -> Lesson:
        return Lesson(plan_prompts(self.words, takes, live=live, vary=False), self, live=live)

    def keep(self, word: str | None, utterance: Utterance) -> str:
        assert word is not None
        self._takes.append((word, utterance, self._recogniser.read(utterance).word))
        self.added = None
        return str(len(self._takes) - 1)

    def discard(self, take: str) -> None:
        """A lesson only ever takes back its last."""
        del self._takes[int(take) :]

    def resembled(self, word: str | None, utterance: Utterance) -> None:
        """A take that reads as another word is a result here, and no reason to ask again."""

    def results(self) -> list[WordResult]:
        results = []
        for word in self.words:
            if read := [read for meant, _, read in self._takes if meant == word]:
                wrong = dict.fromkeys(other for other in read if other and other != word)
                results.append(WordResult(word, len(read), read.count(word), tuple(wrong)))
        return results

    def needs_more(self) -> list[str]:
        return [one.word for one in self.results() if one.right < _ENOUGH_SHARE * one.takes]

    def teach(self) -> int:
        """Add the takes to the profile, but for those that were read as another word."""
        sound = [(word, said) for word, said, read in self._takes if read in (word, None)]
        self.added = (self.added or 0) + sum(bool(self._taught.keep(*take)) for take in sound)
        return self.added

    def to_json(self) -> dict[str, Any]:
        words = [dataclasses.asdict(result) for result in self.results()]
        return {"words": words, "needs_more": self.needs_more(), "added": self.added}
