"""Collect the digits that follow a word with the role "number", and have them confirmed."""

from collections.abc import Callable, Sequence

from lipread.common.numbers import digit_of, sentence
from lipread.outputs.actions import Actions
from lipread.outputs.observer import Observer
from lipread.profiles.takes import MAX_TAKE_S
from lipread.recognise.corrected import CorrectedRecogniser
from lipread.recognise.recogniser import ModelRecogniser, Recogniser
from lipread.recognise.words.bundle import Bundle
from lipread.recognise.words.network import WordNetwork

READ_BACK_AFTER_S = 3.0
MOST_DIGITS = 20


def digit_meant(word: str, actions: Actions) -> str | None:
    return digit_of(word) or digit_of(actions[word].say or "")


class Dictation:
    """No number is settled until it has been read back whole."""

    def __init__(self, word: str, outputs: Observer, patience_s: float, now_s: float) -> None:
        self.word, self._outputs, self._patience_s = word, outputs, patience_s
        self.number, self.is_read_back = "", False
        self._changed_s = self._quiet_since_s = now_s
        outputs.on_digits(self.number)

    @property
    def label(self) -> str:
        return sentence(self.word, None, self.number)

    def add(self, digit: str, now_s: float) -> None:
        if len(self.number) < MOST_DIGITS:
            self._change(self.number + digit, now_s)
        else:
            self._outputs.on_dropped(f"a number may have {MOST_DIGITS} digits at most")

    def answer(self, yes: bool, now_s: float) -> bool | None:
        """True if that settles the number, False if it calls it off, and otherwise None."""
        if yes and self.is_read_back:
            return True
        if not (yes or self.number):
            return False
        if yes and self.number:
            self._read_back(now_s)
        else:
            self._change("" if self.is_read_back else self.number[:-1], now_s)
        return None

    def goes_on(self, now_s: float, speaking: bool) -> bool:
        """Let time pass. Lips that move may be saying the next digit, so they are waited for."""
        if speaking:
            self._quiet_since_s = min(now_s, self._changed_s + MAX_TAKE_S)
        quiet_s = now_s - self._quiet_since_s
        if self.is_read_back or not self.number:
            # Reading back takes time too.
            return quiet_s <= self._patience_s + len(self.number) / 2
        if quiet_s > READ_BACK_AFTER_S:
            self._read_back(now_s)
        return True

    def _change(self, number: str, now_s: float) -> None:
        self.number, self.is_read_back = number, False
        self._changed_s = self._quiet_since_s = now_s
        self._outputs.on_digits(number)

    def _read_back(self, now_s: float) -> None:
        self.is_read_back = True
        self._changed_s = self._quiet_since_s = now_s
        self._outputs.on_question(self.label, None)


class WithDigits:
    """Gives the usual recogniser, or while a number is dictated, one that reads digits."""

    def __init__(
        self, usual: Callable[[], Recogniser], actions: Actions, is_dictating: Callable[[], bool]
    ) -> None:
        self._usual, self._actions, self._is_dictating = usual, actions, is_dictating
        self._built_in: ModelRecogniser | None = None
        self._chosen: tuple[Recogniser, Recogniser] | None = None

    def __call__(self) -> Recogniser:
        usual = self._usual()
        if not self._is_dictating():
            self._chosen = None
            return usual
        if not self._chosen or self._chosen[0] is not usual:
            self._chosen = usual, self._with_digits(usual)
        return self._chosen[1]

    def _with_digits(self, usual: Recogniser) -> Recogniser:
        if self._has_digits(usual.words):
            return usual
        self._built_in = self._built_in or ModelRecogniser(WordNetwork(Bundle.from_folder()))
        return CorrectedRecogniser(self._built_in, usual)

    def _has_digits(self, words: Sequence[str]) -> bool:
        """A single one, such as "one", was more likely taught as an ordinary word."""
        return len({digit_meant(word, self._actions) for word in words} - {None}) > 1
