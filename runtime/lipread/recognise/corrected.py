"""The model's words, together with a few that the user has put right."""

from dataclasses import dataclass, replace

from lipread.common.arrays import Image
from lipread.common.words import word_key
from lipread.recognise.chain.reader import ChainReader
from lipread.recognise.reading import Reading
from lipread.recognise.recogniser import Recogniser
from lipread.segment.utterance import Utterance


@dataclass(frozen=True)
class CorrectedRecogniser:
    model: Recogniser
    corrections: Recogniser
    knows_phrases = False

    @property
    def words(self) -> tuple[str, ...]:
        words = (*self.model.words, *self.corrections.words)
        return tuple({word_key(word): word for word in words}.values())

    @property
    def chain(self) -> ChainReader:
        return _SurerChain(self.model.chain, self.corrections.chain)

    def owner_likeness(self, crop: Image) -> float | None:
        return self.corrections.owner_likeness(crop)

    def read(self, utterance: Utterance) -> Reading:
        """The surer of the two decides. A correction wins over a tie, since it was made for one."""
        first, second = sorted(
            (self.corrections.read(utterance), self.model.read(utterance)),
            key=lambda reading: (reading.word is None, -round(reading.confidence, 1)),
        )
        named = {word_key(candidate.word) for candidate in first.candidates}
        room = max(0.0, 1 - sum(candidate.confidence for candidate in first.candidates))
        others = [
            replace(candidate, confidence=room * candidate.confidence)
            for candidate in second.candidates
            if word_key(candidate.word) not in named
        ]
        rest = sorted([*first.candidates[1:], *others], key=lambda one: -one.confidence)
        return replace(first, candidates=(*first.candidates[:1], *rest))


@dataclass(frozen=True)
class _SurerChain:
    model: ChainReader
    corrections: ChainReader

    @property
    def longest_s(self) -> float:
        return max(self.model.longest_s, self.corrections.longest_s)

    def read(self, run: Utterance) -> list[Reading]:
        """The user's own words stand, and the model's fill the time between them."""
        own = [reading for reading in self.corrections.read(run) if reading.word is not None]
        free = [r for r in self.model.read(run) if not any(_overlap(r, word) for word in own)]
        return sorted(own + free, key=lambda reading: reading.start or 0.0)


def _overlap(one: Reading, other: Reading) -> bool:
    return max(one.start or 0, other.start or 0) < min(one.end or 0, other.end or 0)
