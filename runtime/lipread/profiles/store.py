"""A profile on disk: a folder with one file for each take.

A take's file is whole or absent, and under one id it never changes. So readers need no lock, and
there is no index that could fall out of step with the takes.
"""

import fnmatch
import logging
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from lipread.common.errors import LipreadError, WrongCallError
from lipread.common.files import private_file
from lipread.common.words import same_word
from lipread.profiles.directory import Directory, Watched
from lipread.profiles.ledger import Ledger
from lipread.profiles.meanings import Meanings
from lipread.profiles.names import checked_word
from lipread.profiles.places import ProfileName, is_profile, profile_folder
from lipread.profiles.takes import DamagedTakeError, decode_utterance, decode_word, encode_take
from lipread.recognise.vocabulary import choose_words
from lipread.segment.utterance import Utterance

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Copy:
    """Files of a profile, held in memory, so that undoing needs no trace on the disk."""

    files: dict[Path, bytes] = field(repr=False)


class Profile:
    """One person's taught words. Any number of threads and processes may use it at once.

    Where a word is asked for, None stands for the examples of what to ignore.
    """

    def __init__(self, profile: ProfileName, *, create: bool = False) -> None:
        self._directory = directory = Directory(profile_folder(profile))
        self.folder, self.name = directory.folder, directory.name
        self.cache_file = directory.cache_file
        self.meanings = Meanings(directory)
        self._listing = Watched(directory.takes, self._list)
        self._words: dict[str, str | None] = {}
        self._sound: set[str] = set()
        self._damaged: set[str] = set()
        with directory.explaining("open"):
            if is_profile(self.folder):
                directory.check()
            elif create:
                directory.create()
            else:
                raise LipreadError(
                    f"there is no profile {os.fspath(profile)!r}; `lipread teach` makes one, "
                    "and `lipread profile list` names those there are"
                )

    @property
    def words(self) -> tuple[str, ...]:
        """In the order in which they were first taught."""
        return tuple(dict.fromkeys(word for word in self.takes().values() if word is not None))

    def takes(self) -> dict[str, str | None]:
        """The word of each take, by the take's id, oldest first."""
        return {take: word for take, word in self._labels().items() if take not in self._damaged}

    def takes_of(self, word: str | None) -> list[str]:
        """The sound ones, oldest first: the numbering of the check."""
        return list(filter(self._is_sound, self._all_of(word)))

    def damaged(self) -> list[str]:
        """The takes that cannot be used. The first call reads every file."""
        return [take for take in self._ids() if not self._is_sound(take) and take in self._damaged]

    def is_untaught(self, word: str) -> bool:
        """Whether the word has a meaning, and no takes."""
        taught = any(same_word(word, other) for other in self._labels().values() if other)
        return not taught and bool(self.meanings.files(word))

    def take_files(self) -> list[str]:
        """A cheap sign of whether the takes have changed."""
        with self._directory.explaining("read"):
            return self._listing.get()

    def take_path(self, take: str) -> Path:
        return self._directory.takes / f"{take}.npz"

    def utterance(self, take: str) -> Utterance | None:
        """None if the take is damaged, or has just been forgotten."""
        with self._skipping_damage(take):
            return decode_utterance(self.take_path(take))
        return None

    def add(self, word: str | None, utterance: Utterance, *, confirmed: bool = False) -> str:
        """Store a take for good, and return its id. A word holds the same video only once.

        A take that was `confirmed` in use, and not taught, lasts until newer ones need its room.
        """
        return self.add_all([(word, utterance, confirmed)])[0]

    def add_all(self, takes: Iterable[tuple[str | None, Utterance, bool]]) -> list[str]:
        added = []
        with self.writing():
            ledger = Ledger(self.takes())
            for word, utterance, confirmed in takes:
                word = ledger.spelling(word)
                content = encode_take(word, utterance)
                twin = ledger.twin(word, utterance)
                if not (take := twin if twin and self._is_sound(twin) else None):
                    take, displaced = ledger.enter(word, utterance, confirmed)
                    self._write(self.take_path(take), content)
                    self._unlink(map(self.take_path, displaced))
                added.append(take)
        return added

    def move(self, takes: Iterable[str], word: str | None) -> list[str]:
        """Give takes to another word. They keep their age, and get the ids that are returned."""
        with self.writing():
            return self._relabel(self._known(takes), Ledger(self.takes()).spelling(word))

    def rename(self, word: str, new_word: str, *, merge: bool = False) -> None:
        """With its sentence, recording and role. If this is cut short, no take is lost."""
        new_word, takes = checked_word(new_word), self.takes_of(word)
        respelt = same_word(word, new_word)
        if not respelt:
            new_word = Ledger(self.takes()).spelling(new_word) or new_word
            if new_word in self.words and not merge:
                raise WrongCallError(f"there is a word {new_word!r} already")
        self.meanings.copy(word, new_word)
        with self.writing():
            self._relabel(self._known(takes), new_word)
            self._unlink([] if respelt else self.meanings.files(word))

    def forget(self, word: str | None) -> int:
        """Delete a word, with its sentence and recording, and return how many takes it had."""
        with self.writing():
            meaning = [] if word is None else self.meanings.files(word)
            takes = [] if word is not None and self.is_untaught(word) else self._all_of(word)
            self._unlink([*map(self.take_path, takes), *meaning])
            shutil.rmtree(self._directory.speech, ignore_errors=True)
        return len(takes)

    def forget_takes(self, takes: Iterable[str]) -> None:
        """Delete takes, and all that was derived from them."""
        with self.writing():
            self._unlink(map(self.take_path, self._known(takes)))

    def copy_of(self, takes: Iterable[str], word: str | None = None) -> Copy:
        """What `restore` needs to undo forgetting these takes, and the meaning of `word`."""
        with self.writing():
            paths = list(map(self.take_path, self._known(takes)))
            paths += [] if word is None else self.meanings.files(word)
            return Copy({path: path.read_bytes() for path in paths})

    def restore(self, copy: Copy) -> None:
        with self.writing():
            for path, content in copy.files.items():
                if not path.exists():
                    self._write(path, content)

    def delete(self) -> None:
        """Delete the whole profile. Other files that were put in its folder stay."""
        self._directory.delete()

    def writing(self) -> AbstractContextManager[None]:
        """Keep other writers out."""
        return self._directory.writing()

    def _list(self) -> list[str]:
        with suppress(FileNotFoundError):
            return sorted(fnmatch.filter(os.listdir(self._directory.takes), "[!.]*.npz"))  # noqa: PTH208
        return []

    def _ids(self) -> list[str]:
        return [name.removesuffix(".npz") for name in self.take_files()]

    def _labels(self) -> dict[str, str | None]:
        """Also of damaged takes, where the word can still be read."""
        known, words = self._words, {}
        for take in self._ids():
            if take in known:
                words[take] = known[take]
            else:
                with self._skipping_damage(take):
                    words[take] = decode_word(self.take_path(take))
        self._words = words
        return words

    def _all_of(self, word: str | None) -> list[str]:
        labels = self._labels()
        if word is not None:
            (word,) = choose_words([word], list(dict.fromkeys(filter(None, labels.values()))))
        return [take for take, its_word in labels.items() if its_word == word]

    def _is_sound(self, take: str) -> bool:
        if take not in self._sound and take not in self._damaged and self.utterance(take):
            self._sound.add(take)
        return take in self._sound and take not in self._damaged

    def _known(self, takes: Iterable[str]) -> list[str]:
        takes = list(dict.fromkeys(takes))
        if unknown := set(takes) - set(self._ids()):
            raise WrongCallError(f"the profile has no take {unknown.pop()!r}")
        return takes

    def _relabel(self, takes: list[str], word: str | None) -> list[str]:
        moved, ledger = [], Ledger(self.takes())
        for take in takes:
            if not (utterance := self.utterance(take)):
                raise LipreadError("that take is damaged, and can only be deleted")
            path, twin = self.take_path(take), ledger.twin(word, utterance)
            if twin and self._is_sound(twin):
                self._unlink([] if twin == take else [path])
                moved.append(twin)
                continue
            self.cache_file.unlink(missing_ok=True)
            # In place first: at no moment is the take missing, or held by two words.
            self._write(path, encode_take(word, utterance))
            moved.append(path.rename(self.take_path(ledger.successor(take))).stem)
        return moved

    def _write(self, path: Path, content: bytes) -> None:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with private_file(path) as file:
            file.write(content)

    def _unlink(self, paths: Iterable[Path]) -> None:
        for path in paths:
            self.cache_file.unlink(missing_ok=True)
            path.unlink()

    @contextmanager
    def _skipping_damage(self, take: str) -> Iterator[None]:
        """One bad file must not cost someone all their words."""
        try:
            with self._directory.explaining("read"), suppress(FileNotFoundError):
                yield
        except DamagedTakeError:
            if take not in self._damaged:
                self._damaged.add(take)
                _log.warning(
                    "%r is damaged and left out; `lipread profile forget P --damaged` deletes it",
                    str(self.take_path(take)),
                )
