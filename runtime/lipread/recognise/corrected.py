"""The model's words, together with a few that the user has put right."""

from dataclasses import dataclass, replace

from lipread.common.arrays import Image
from lipread.common.words import word_key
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
