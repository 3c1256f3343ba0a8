"""Hold a word back until its confirming word follows."""

from dataclasses import dataclass

from lipread.common.words import same_word
from lipread.outputs.actions import Actions
from lipread.recognise.reading import Reading
from lipread.segment.utterance import Utterance


@dataclass(frozen=True)
class Accepted:
    word: str
    reading: Reading


@dataclass(frozen=True)
class Question:
    held: Accepted
    confirming_word: str
    deadline_s: float


class Confirmer:
    def __init__(self, actions: Actions) -> None:
        self._actions = actions
        self._question: Question | None = None

    def hear(self, reading: Reading, utterance: Utterance) -> Accepted | Question | None:
        """Any other word cancels a question. An unknown one leaves it open for another try."""
        if reading.word is None:
            return None
        question, self._question = self._question, None
        if (
            question
            and utterance.start_s <= question.deadline_s
            and same_word(reading.word, question.confirming_word)
        ):
            return question.held
        accepted = Accepted(reading.word, reading)
        if confirming_word := self._actions[reading.word].confirm:
            deadline_s = utterance.end_s + self._actions.confirm_within_s
            self._question = Question(accepted, confirming_word, deadline_s)
        return self._question or accepted

    def cancel(self) -> None:
        self._question = None
