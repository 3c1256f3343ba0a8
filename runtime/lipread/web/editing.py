"""Changes that a carer makes to the words. Each has taken effect when its call returns."""

import secrets
import threading
from dataclasses import dataclass, field
from typing import Any

from lipread.common.errors import LipreadError
from lipread.common.words import same_word
from lipread.conversation.conversation import Conversation
from lipread.outputs.actions import Actions
from lipread.profiles.names import checked_word
from lipread.profiles.store import Copy
from lipread.profiles.takes import is_confirmed
from lipread.web.live_view import RecentReading
from lipread.web.words import ServedWords

UNDO_WITHIN_S = 60.0


@dataclass(frozen=True)
class _Deletion:
    copy: Copy
    word: str | None
    takes: int
    id: str = field(default_factory=lambda: secrets.token_hex(6))


class Editor:
    def __init__(self, words: ServedWords, conversation: Conversation, file: Actions) -> None:
        self._words, self._profile = words, words.profile
        self._conversation, self._file = conversation, file
        self._lock = threading.Lock()
        self._deletion: _Deletion | None = None
        """It leaves the memory when it can no longer be undone."""
        self._expiry: threading.Timer | None = None

    def correct(self, recent: RecentReading, meant: str | None) -> None:
        """Keep what was read as a take of `meant`. Correcting it again replaces that take."""
        meant = None if meant is None else checked_word(meant)
        with self._lock:
            if not (recent.corrected and recent.meant == meant):
                take = self._words.keep_correction(meant, recent.heard.utterance)
                if recent.take:
                    self._words.discard(recent.take)
                recent.corrected, recent.meant, recent.take = True, meant, take
        self._words.catch_up()

    def forget(self, word: str | None) -> None:
        self._check_not_in_lesson(word)
        with self._lock:
            takes = self._profile.takes_of(word)
            self._check_guards_stay(takes)
            copy = self._profile.copy_of(takes, word)
            self._profile.forget(word)
            self._deleted(_Deletion(copy, word, len(takes)))

    def forget_takes(self, takes: list[str]) -> None:
        with self._lock:
            words = self._profile.takes()
            if not (takes and words.keys() >= set(takes)):
                raise LipreadError("that is deleted already")
            self._check_guards_stay(takes)
            copy = self._profile.copy_of(takes)
            self._profile.forget_takes(takes)
            self._deleted(_Deletion(copy, words[takes[0]] if len(takes) == 1 else None, len(takes)))

    def forget_confirmed(self) -> None:
        self.forget_takes(list(filter(is_confirmed, self._profile.takes())))

    def undo(self, deletion_id: str) -> None:
        with self._lock:
            if not (self._deletion and self._deletion.id == deletion_id):
                raise LipreadError("that can no longer be undone")
            self._profile.restore(self._deletion.copy)
            self._deleted(None)

    def move(self, take: str, word: str | None) -> None:
        self._check_guards_stay([take])
        self._profile.move([take], word)
        self._words.catch_up()

    def rename(self, word: str, new_word: str) -> None:
        self._check_not_in_lesson(word)
        named = [*self._file.by_word, *(action.confirm for action in self._file.by_word.values())]
        if any(name and same_word(name, word) for name in named) and not same_word(word, new_word):
            raise LipreadError(
                "the actions file names this word, and would no longer apply to it; "
                "ask whoever set lipread up"
            )
        self._profile.rename(word, new_word)
        self._words.catch_up()

    def to_json(self) -> dict[str, Any]:
        last = self._deletion
        return {"deleted": last and {"id": last.id, "word": last.word, "takes": last.takes}}

    def _deleted(self, deletion: _Deletion | None) -> None:
        self._deletion = deletion
        if self._expiry:
            self._expiry.cancel()
        self._expiry = threading.Timer(UNDO_WITHIN_S, setattr, [self, "_deletion", None])
        self._expiry.daemon = True
        self._expiry.start()
        self._words.catch_up()

    def _check_guards_stay(self, going: list[str]) -> None:
        """A `confirm` for a word that is not there would be taken for a misspelling."""
        staying = {word for take, word in self._profile.takes().items() if take not in going}
        for word in self._profile.words:
            if word not in staying and self._file.in_file(word).confirm:
                raise LipreadError(
                    "the actions file needs this word, and lipread would not start without it; "
                    "teach more takes of it, and then delete the old ones"
                )

    def _check_not_in_lesson(self, word: str | None) -> None:
        if (lesson := self._conversation.lesson) and lesson.will_ask_for(word):
            raise LipreadError("the lesson still asks for this; stop the lesson first")
