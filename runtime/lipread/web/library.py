"""Which words `serve` reads: those taught to a profile, or else the model's own."""

import threading
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from lipread.common.errors import LipreadError
from lipread.conversation.settings import ListenSettings
from lipread.outputs.actions import same_word
from lipread.profiles.check import Check
from lipread.profiles.places import DESCRIPTION_FILE, named_folder
from lipread.profiles.store import Profile
from lipread.profiles.taught import TaughtVocabulary
from lipread.recognise.reading import Reading
from lipread.recognise.vocabulary import ModelVocabulary, tidy_word
from lipread.recognise.words.bundle import Bundle
from lipread.recognise.words.network import WordNetwork
from lipread.segment.utterance import Utterance
from lipread.web import state

DEFAULT_PROFILE = "default"
"""Where the page teaches when no profile is named."""


@dataclass(frozen=True)
class Edition:
    """The words as they stood at one moment."""

    take_files: tuple[str, ...]
    taught: tuple[str, ...]
    built_in: bool
    active: tuple[str, ...]


@dataclass(frozen=True)
class Shelf:
    edition: Edition
    check: Check
    vocabulary: ModelVocabulary | TaughtVocabulary | None
    """Fully learnt, for one thread. None if there is no word to read."""


class _FrozenProfile(Profile):
    """Hides later takes, which a vocabulary would stop to learn in the middle of listening."""

    def __init__(self, folder: Path, edition: Edition) -> None:
        super().__init__(folder)
        self._edition = edition

    def take_files(self) -> list[str]:
        return list(self._edition.take_files)

    def writing(self) -> NoReturn:
        raise LipreadError("a cache written from here could bring back a forgotten take")


class Library:
    """Any thread may use it."""

    def __init__(self, settings: ListenSettings) -> None:
        self._bundle = Bundle.from_folder(settings.model)
        self._wanted = settings.words
        self._profile: Profile | None = None
        self._learner: TaughtVocabulary | None = None
        self._learning = threading.Lock()
        if settings.profile is None:
            self.name, self.folder = DEFAULT_PROFILE, named_folder(DEFAULT_PROFILE)
            self.built_in_words = ModelVocabulary(WordNetwork(self._bundle), self._wanted).words
        else:
            named = Profile(settings.profile, create=True)
            self.name, self.folder, self.built_in_words = named.name, named.folder, ()

    def edition(self) -> Edition:
        profile = self._existing()
        files, taught = (tuple(profile.take_files()), profile.words) if profile else ((), ())
        if self.built_in_words and (not taught or state.prefers_built_in()):
            return Edition(files, taught, True, self.built_in_words)
        if self.built_in_words or self._wanted is None:
            return Edition(files, taught, False, taught)
        # Not an error, or forgetting a word on the page would stop the next start.
        active = [word for word in taught if any(_names(one, word) for one in self._wanted)]
        return Edition(files, taught, False, tuple(active))

    def untaught(self, edition: Edition) -> list[str]:
        """The words of --words that the named profile lacks."""
        wanted = [] if self.built_in_words else self._wanted or []
        return [one for one in wanted if not any(_names(one, word) for word in edition.taught)]

    def open(self, edition: Edition) -> Shelf:
        taught, check = None, Check((), (), 0)
        if edition.take_files:
            # The lasting learner pays only for new takes, and the copy loads what it has cached.
            with self._learning:
                self._learner = self._learner or TaughtVocabulary(Profile(self.folder))
                self._learner.learn()
            words = None if edition.built_in else edition.active or None
            taught = TaughtVocabulary(_FrozenProfile(self.folder, edition), words)
            check = taught.learn().check
        if edition.built_in:
            return Shelf(edition, check, ModelVocabulary(WordNetwork(self._bundle), edition.active))
        return Shelf(edition, check, taught if edition.active else None)

    def add(self, word: str | None, utterance: Utterance) -> str:
        take = (self._existing() or Profile(self.folder, create=True)).add(word, utterance)
        if self.built_in_words and word is not None:
            state.prefer_built_in(False)
        return take

    def forget(self, word: str | None) -> int:
        return Profile(self.folder).forget(word)

    def discard(self, take: str) -> None:
        """It may have been forgotten already."""
        if (profile := self._existing()) and take in profile.takes():
            profile.forget_takes([take])

    def _existing(self) -> Profile | None:
        if not (self.folder / DESCRIPTION_FILE).exists():
            return None
        self._profile = self._profile or Profile(self.folder)
        return self._profile


class CurrentWords:
    """Reads on one thread at a time, while any other may bring it up to date."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._learning = threading.Lock()
        self.shelf = library.open(library.edition())

    @property
    def edition(self) -> Edition:
        return self.shelf.edition

    def update(self) -> None:
        with self._learning:
            if (edition := self._library.edition()) != self.edition:
                self.shelf = self._library.open(edition)

    def read(self, utterance: Utterance) -> Reading:
        if vocabulary := self.shelf.vocabulary:
            return vocabulary.read(utterance)
        return Reading(start=utterance.start_s, end=utterance.end_s)


def _names(wanted: str, word: str) -> bool:
    return same_word(tidy_word(wanted), word)
