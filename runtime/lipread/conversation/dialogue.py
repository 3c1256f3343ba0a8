"""What a reading means, given what came before it."""

from dataclasses import dataclass

from lipread.common.words import same_word
from lipread.outputs.actions import Actions
from lipread.outputs.observer import Observer
from lipread.pipeline import Heard
from lipread.recognise.reading import Reading


@dataclass(frozen=True)
class Question:
    word: str
    reading: Reading
    confirming_word: str
    deadline_s: float


class Dialogue:
    def __init__(self, actions: Actions, outputs: Observer) -> None:
        self._actions, self._outputs = actions, outputs
        self.question: Question | None = None

    def hear(self, heard: Heard, start_s: float, end_s: float) -> None:
        """Any other word cancels a question. An unknown one leaves it open for another try."""
        self._outputs.on_reading(heard.reading, heard.utterance)
        if (word := heard.reading.word) is None:
            self._outputs.on_unknown()
            return
        question, self.question = self.question, None
        if (
            question
            and start_s <= question.deadline_s
            and same_word(word, question.confirming_word)
        ):
            self._outputs.on_word(question.word, question.reading)
        elif confirming_word := self._actions[word].confirm:
            deadline_s = end_s + self._actions.confirm_within_s
            self.question = Question(word, heard.reading, confirming_word, deadline_s)
            self._outputs.on_question(word, confirming_word)
        else:
            self._outputs.on_word(word, heard.reading)

    def interrupt(self) -> None:
        self.question = None
