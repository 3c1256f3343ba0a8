"""The rules for a profile's takes: their ids, their words' spelling, and how many may stay.

An id is `<nanoseconds>-<digest of the crops>`, so ids sort by age. That of a take that was
confirmed in use ends in `-confirmed`.
"""

import hashlib
import time
from collections.abc import Mapping

from lipread.common.errors import LipreadError
from lipread.common.words import word_key
from lipread.profiles.names import checked_word
from lipread.profiles.takes import CONFIRMED_MARK, is_confirmed
from lipread.segment.utterance import Utterance

MAX_TAKES = 5000
MAX_CONFIRMED_A_WORD = 10


class Ledger:
    """Decides, and touches no file. `takes` gives each take's word, oldest first."""

    def __init__(self, takes: Mapping[str, str | None]) -> None:
        self._takes: dict[str, str | None] = {}
        self._confirmed: dict[str, str | None] = {}
        self._spellings: dict[str, str] = {}
        self._twins: dict[tuple[str | None, str], str] = {}
        self._last_ns = 0
        for take, word in takes.items():
            self._note(take, word)

    def spelling(self, word: str | None) -> str | None:
        """As two words, "Yes" and "yes" would leave the reader unsure of both."""
        if word is None:
            return None
        word = checked_word(word)
        return self._spellings.get(word_key(word), word)

    def twin(self, word: str | None, utterance: Utterance) -> str | None:
        """A copy would vouch for its twin, and make the word seem steadier than it is."""
        twin = self._twins.get((word, _digest(utterance)))
        return twin if twin in self._takes else None

    def enter(
        self, word: str | None, utterance: Utterance, confirmed: bool
    ) -> tuple[str, list[str]]:
        """A new take's id, and the takes that must go for it: only ever confirmed ones."""
        own = [take for take, its in self._confirmed.items() if its == word] if confirmed else []
        displaced = own[: max(0, len(own) + 1 - MAX_CONFIRMED_A_WORD)]
        if len(self._takes) - len(displaced) >= MAX_TAKES:
            if not self._confirmed:
                raise LipreadError(f"a profile holds {MAX_TAKES} takes at most; forget some first")
            displaced = displaced or [next(iter(self._confirmed))]
        for take in displaced:
            del self._takes[take], self._confirmed[take]
        # A Pi has no clock of its own, and may wake in the past.
        stamp_ns = max(time.time_ns(), self._last_ns + 1)
        take = f"{stamp_ns:020d}-{_digest(utterance)}{CONFIRMED_MARK if confirmed else ''}"
        self._note(take, word)
        return take, displaced

    def successor(self, take: str) -> str:
        """The id of a take once its word has changed, which tells every reader to look again."""
        stamp_ns, rest = _parts(take)
        while take in self._takes:
            stamp_ns += 1
            take = f"{stamp_ns:020d}-{rest}"
        self._takes[take] = None
        return take

    def _note(self, take: str, word: str | None) -> None:
        stamp_ns, rest = _parts(take)
        self._last_ns = max(self._last_ns, stamp_ns)
        self._takes[take] = word
        self._twins[word, rest.removesuffix(CONFIRMED_MARK)] = take
        if is_confirmed(take):
            self._confirmed[take] = word
        if word is not None:
            self._spellings.setdefault(word_key(word), word)


def _parts(take: str) -> tuple[int, str]:
    stamp, _, rest = take.partition("-")
    return (int(stamp), rest) if stamp.isdecimal() else (0, take)


def _digest(utterance: Utterance) -> str:
    return hashlib.sha256(utterance.crops.tobytes()).hexdigest()[:16]
