"""What a reading means, given what came before it: a word, an answer, or nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from lipread.common.words import same_word
from lipread.conversation.backoff import Backoff
from lipread.conversation.dictation import Dictation, digit_meant
from lipread.outputs.actions import Actions
from lipread.outputs.observer import Observer, Outcome
from lipread.pipeline import Dropped
from lipread.profiles.meanings import Role
from lipread.recognise.doubts import is_near_miss
from lipread.recognise.reading import Reading
from lipread.segment.utterance import Utterance

MISTAKE_WITHIN_S = 5.0
"""Any later, "no" is more likely an answer to someone in the room."""

Learn = Callable[[str, Utterance], None]


@dataclass(frozen=True)
class Offer:
    """A word on its way to the outputs. It has no utterance if it was tapped."""

    word: str
    reading: Reading
    utterance: Utterance | None
    guessed: bool = False
    """Whether the recogniser did not give it, so that it needs a yes."""

    @property
    def is_first_choice(self) -> bool:
        return self.reading.candidates[0].word == self.word


@dataclass(frozen=True)
class Question:
    offer: Offer
    confirming_word: str | None
    """None where it is a guess, which any word with the role "yes" confirms."""
    deadline_s: float


class Dialogue:
    """`learn` gets each guess that the user has confirmed, once it is too late to take it back."""

    def __init__(
        self,
        actions: Actions,
        words: Callable[[], Sequence[str]],
        outputs: Observer,
        learn: Learn | None,
    ) -> None:
        self._actions, self._words, self._outputs, self._learn = actions, words, outputs, learn
        self.asleep = False
        self.alarm: str | None = None
        self._question: Question | None = None
        self._dictated: tuple[Offer, Dictation] | None = None
        self._last: tuple[Offer, float] | None = None
        """What was acted on, and until when it can be taken back."""
        self._tones, self._guesses = Backoff(), Backoff()

    def question_at(self, time_s: float) -> Question | None:
        return self._question if self._question and time_s <= self._question.deadline_s else None

    @property
    def dictation(self) -> Dictation | None:
        return self._dictated[1] if self._dictated else None

    def confirmer_of(self, dictation: Dictation) -> str:
        """With no yes word, a number could never be settled but by its own word again."""
        return self._actions[dictation.word].confirm or self.word_for("yes") or dictation.word

    def word_for(self, role: Role) -> str | None:
        return self._actions.word_with_role(role, self._words())

    def hear(
        self, reading: Reading, utterance: Utterance | None, start_s: float, end_s: float
    ) -> Outcome | None:
        """None if it goes unheard. Any word ends a question; an unknown one leaves it open."""
        question, word = self.question_at(start_s), reading.word
        self._set_asleep(self.asleep)
        if question and not question.confirming_word and is_near_miss(reading):
            # Just after a guess, yes and no are far likelier than usual. A guard gets no leeway.
            nearest = reading.candidates[0].word
            word = nearest if self._is_answer(nearest) else None
        if word is None:
            return None if self.asleep else self._doubt(reading, utterance, question, end_s)
        role = self._actions[word].role
        wanted = question and question.confirming_word
        confirms = same_word(word, wanted) if wanted else role == "yes"
        if self.asleep and role != "wake" and not (question and confirms):
            return None
        self._tones, self._guesses = Backoff(), Backoff()
        if dictation := self.dictation:
            if digit := digit_meant(word, self._actions):
                dictation.add(digit, end_s)
                return Outcome(number=dictation.number)
            if not self._actions[dictation.word].confirm and role == "yes":
                word = self.confirmer_of(dictation)
            if (yes := same_word(word, self.confirmer_of(dictation))) or role == "no":
                return self.answer_number(yes, end_s)
            self._outputs.on_cancelled()
        if question and (confirms or role == "no"):
            return self.answer(question, confirms, end_s)
        if role == "no" and self._last and start_s <= self._last[1]:
            return self._take_back(self._last[0], end_s)
        return self._offer(Offer(word, reading, utterance), end_s)

    def answer(self, question: Question, yes: bool, now_s: float) -> Outcome:
        offer, self._question = question.offer, None
        if yes:
            return (self._act if question.confirming_word else self._offer)(offer, now_s)
        asks = None if question.confirming_word else self._offer_runner_up(offer, now_s)
        if not asks:
            self._outputs.on_cancelled()
        return Outcome(asks=asks)

    def answer_number(self, yes: bool, now_s: float) -> Outcome:
        assert self._dictated
        offer, dictation = self._dictated
        settled, number = dictation.answer(yes, now_s), dictation.number or None
        if settled:
            numbered = replace(offer, reading=replace(offer.reading, number=number))
            return replace(self._act(numbered, now_s), number=number)
        if settled is False:
            self._call_off()
        return Outcome(number=number)

    def wait(self, now_s: float, speaking: bool) -> None:
        if self.dictation and not self.dictation.goes_on(now_s, speaking):
            self._call_off()

    def miss(self, dropped: Dropped, now_s: float) -> None:
        if self.asleep:
            return
        if dropped.was_try and self._tones.allows(now_s):
            self._outputs.on_dropped(dropped.reason)
        else:
            self._outputs.on_passed_over(dropped.reason)

    def settle(self, now_s: float) -> None:
        """The last word stands, if no "no" had begun by `now_s`."""
        if self._last and now_s > self._last[1]:
            self._let_stand()

    def interrupt(self) -> None:
        self._question = self._dictated = None
        self._let_stand()

    def _call_off(self) -> None:
        self._dictated = None
        self._outputs.on_cancelled()

    def _doubt(
        self, reading: Reading, utterance: Utterance | None, asked: Question | None, now_s: float
    ) -> Outcome:
        if is_near_miss(reading) and self.word_for("yes") and not self.dictation:
            nearest = reading.candidates[0].word
            if not (asked and asked.confirming_word) and self._guesses.allows(now_s):
                return self._ask(Offer(nearest, reading, utterance, guessed=True), None, now_s)
        if self._tones.allows(now_s):
            self._outputs.on_unknown()
        return Outcome()

    def _offer(self, offer: Offer, now_s: float) -> Outcome:
        if self._actions[offer.word].role == "number":
            self.interrupt()
            patience_s = self._actions.confirm_within_s
            self._dictated = offer, Dictation(offer.word, self._outputs, patience_s, now_s)
            return Outcome(asks=offer.word)
        if confirming_word := self._actions[offer.word].confirm:
            return self._ask(offer, confirming_word, now_s)
        return self._act(offer, now_s)

    def _offer_runner_up(self, refused: Offer, now_s: float) -> str | None:
        others = (c.word for c in refused.reading.candidates[1:] if not self._is_answer(c.word))
        if not (refused.is_first_choice and self.word_for("yes") and (word := next(others, None))):
            return None
        return self._ask(replace(refused, word=word, guessed=True), None, now_s).asks

    def _ask(self, offer: Offer, confirming_word: str | None, now_s: float) -> Outcome:
        self.interrupt()
        self._question = Question(offer, confirming_word, now_s + self._actions.confirm_within_s)
        self._outputs.on_question(offer.word, confirming_word)
        return Outcome(asks=offer.word)

    def _act(self, offer: Offer, now_s: float) -> Outcome:
        self.interrupt()
        word, action = offer.word, self._actions[offer.word]
        if action.role == "no" and self.alarm:
            self.alarm = None
            self._outputs.on_cancelled()
            return Outcome()
        confidence = next(c.confidence for c in offer.reading.candidates if c.word == word)
        self._outputs.on_word(word, replace(offer.reading, word=word, confidence=confidence))
        self.alarm = word if action.alarm else self.alarm
        self._set_asleep(action.role == "sleep")
        if action.role == "sleep" and not self.asleep:
            self._outputs.on_hint('No word has the role "wake", so lipread stays awake.')
        self._last = offer, now_s + MISTAKE_WITHIN_S
        if action.role in ("no", "sleep", "wake"):
            self._let_stand()
        return Outcome(acts=word)

    def _take_back(self, offer: Offer, now_s: float) -> Outcome:
        self._last = None
        self.alarm = None if self.alarm == offer.word else self.alarm
        self._outputs.on_mistake(offer.word)
        # Of a word with a number, it is the number that is likely to be wrong.
        asks = None if offer.reading.number else self._offer_runner_up(offer, now_s)
        return Outcome(retracts=offer.word, asks=asks)

    def _let_stand(self) -> None:
        last, self._last = self._last, None
        if self._learn and last and last[0].guessed and last[0].utterance:
            self._learn(last[0].word, last[0].utterance)

    def _set_asleep(self, asleep: bool) -> None:
        """With no word to wake it, sleep would leave the user unheard for good."""
        self.asleep = asleep and self.word_for("wake") is not None

    def _is_answer(self, word: str) -> bool:
        return self._actions[word].role in ("yes", "no")
