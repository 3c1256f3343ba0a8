"""A phrase with a halt in it is one phrase: read neighbouring utterances together."""

from collections.abc import Callable
from dataclasses import dataclass

from lipread.recognise.reading import Reading
from lipread.recognise.recogniser import Recogniser
from lipread.segment.gate import Found, Gate
from lipread.segment.utterance import MAX_UTTERANCE_S, Dropped, Utterance

LONGEST_HALT_S = 1.0
_MOST_PIECES = 6
_LONGEST_WORD_S = 1.2


@dataclass(frozen=True)
class Heard:
    utterance: Utterance
    reading: Reading

    @property
    def start_s(self) -> float:
        return self.utterance.start_s

    @property
    def end_s(self) -> float:
        return self.utterance.end_s


Result = Heard | Dropped


class Phrases:
    """A word is given at once. What is unknown waits, if a taught phrase could complete it."""

    def __init__(self, gate: Gate, recogniser: Callable[[], Recogniser]) -> None:
        self._gate, self._recogniser = gate, recogniser
        self._starts_s: list[float] = []
        """Of the pieces that wait."""
        self._waiting: Heard | None = None
        """All of them, read as one."""
        self._given: Heard | None = None
        self.prompt: str | None = None
        """What a lesson has asked for. Only a prompt of several words is waited for."""

    def settle(self, found: list[Found], now_s: float | None) -> list[Result]:
        """What follows from the gate's answer to a mouth. `now_s` is None if no more will come."""
        results: list[Result] = []
        for piece in found:
            if isinstance(piece, Utterance):
                results += self._take(piece)
            elif piece.was_try:
                results += [*self._release(), piece]
            elif not self._waiting:
                results.append(piece)
        if now_s is None:
            results += self._release()
            self._given = None
        elif self._waiting and not self._may_go_on(self._waiting, now_s):
            results += self._release()
        return results

    def _take(self, piece: Utterance) -> list[Result]:
        recogniser = self._recogniser()

        def read_from(start_s: float) -> Heard:
            joined = piece if start_s == piece.start_s else self._gate.between(start_s, piece.end_s)
            return Heard(joined, recogniser.read(joined))

        results = [] if _continues(self._waiting, piece) else self._release()
        if self.prompt is not None or not recogniser.words:
            self._starts_s = self._starts_s or [piece.start_s]
            self._waiting = read_from(self._starts_s[0])
            return results if " " in (self.prompt or "") else [*results, *self._release()]
        starts_s = [*self._starts_s[: _MOST_PIECES - 1], piece.start_s]
        tries = list(map(read_from, starts_s))
        word = _longest_with_the_surest_word(tries)
        given = self._given
        if (
            given
            and _continues(given, piece)
            and (recogniser.knows_phrases or _is_talk(given, piece))
        ):
            whole = read_from(given.start_s)
            if _is_only_its_tail(given.reading, word.reading if word else None, whole.reading):
                self._given = whole
                return results
        if word:
            if word is not tries[0]:
                results += self._release()  # What came before the word was no part of it.
            self._waiting, self._starts_s, self._given = None, [], word
            return [*results, word]
        self._waiting, self._starts_s, self._given = tries[0], starts_s, None
        return results if recogniser.knows_phrases else [*results, *self._release()]

    def _may_go_on(self, waiting: Heard, now_s: float) -> bool:
        since_s = self._gate.speaking_since_s
        return (now_s if since_s is None else since_s) - waiting.end_s <= LONGEST_HALT_S

    def _release(self) -> list[Result]:
        if not (waiting := self._waiting):
            return []
        self._waiting, self._starts_s, self._given = None, [], waiting
        return [waiting]


def _continues(heard: Heard | None, piece: Utterance) -> bool:
    return (
        heard is not None
        and piece.start_s - heard.end_s <= LONGEST_HALT_S
        and piece.end_s - heard.start_s <= MAX_UTTERANCE_S
    )


def _is_talk(given: Heard, piece: Utterance) -> bool:
    """Two tries at a single word each need their answer."""
    longest_s = max(part.end_s - part.start_s for part in (given, piece))
    return given.reading.word is None and longest_s > _LONGEST_WORD_S


def _longest_with_the_surest_word(tries: list[Heard]) -> Heard | None:
    surest = max(tries, key=lambda heard: heard.reading.confidence).reading.word
    return next((heard for heard in tries if surest and heard.reading.word == surest), None)


def _is_only_its_tail(given: Reading, piece: Reading | None, whole: Reading) -> bool:
    """A word that is said again reads better alone than joined to the first."""
    if whole.word != given.word:
        return False
    return piece is None or (piece.word == whole.word and whole.confidence > piece.confidence)
