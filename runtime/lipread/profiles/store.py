"""A profile on disk: a folder with one file for each take.

A take's file is whole or absent and never changes, so readers need no lock, and there is no
index that could fall out of step with the takes.
"""

import fnmatch
import hashlib
import json
import logging
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lipread.common.errors import LipreadError, WrongCallError
from lipread.common.files import clear_drafts, private_file
from lipread.common.words import same_word
from lipread.profiles.names import checked_word, from_folder_name
from lipread.profiles.places import DESCRIPTION_FILE, ProfileName, profile_folder
from lipread.profiles.takes import DamagedTakeError, decode_utterance, decode_word, encode_take
from lipread.recognise.vocabulary import choose_words
from lipread.segment.utterance import Utterance

FORMAT_VERSION = 1
MAX_TAKES = 5000
_LOCK_FILE = ".lock"
_LOCK_WAIT_S = 60
_CLOCK_TICK_NS = 2_100_000_000
"""Two changes this close may leave a folder with one time stamp, on the coarsest file system."""

_log = logging.getLogger(__name__)


def check_description(content: bytes, source: Path) -> None:
    try:
        newer = json.loads(content)["format_version"] > FORMAT_VERSION
    except (ValueError, TypeError, KeyError, RecursionError):
        raise LipreadError(f"{source} does not describe a lipread profile, or is damaged") from None
    if newer:
        raise LipreadError(f"{source} was written by a newer lipread; upgrade lipread")


class Profile:
    """One person's taught words. Any number of threads and processes may use it at once.

    Where a word is asked for, None stands for the examples of what to ignore.
    """

    def __init__(self, profile: ProfileName, *, create: bool = False) -> None:
        self.folder = profile_folder(profile)
        self.name = from_folder_name(self.folder.name)
        self.cache_file = self.folder / "cache.npz"
        self._takes_folder = self.folder / "takes"
        self._words: dict[str, str | None] = {}
        self._damaged: set[str] = set()
        self._listing: tuple[int | None, list[str]] = None, []
        description = self.folder / DESCRIPTION_FILE
        with self._explaining("open"):
            if not description.exists():
                if not create:
                    raise LipreadError(
                        f"there is no profile {os.fspath(profile)!r}; `lipread teach` makes one, "
                        "and `lipread profile list` names those there are"
                    )
                self._create()
            check_description(description.read_bytes(), description)

    @property
    def words(self) -> tuple[str, ...]:
        """In the order in which they were first taught."""
        return tuple(dict.fromkeys(word for word in self.takes().values() if word is not None))

    def takes(self) -> dict[str, str | None]:
        """The word of each take, by the take's id, oldest first."""
        words = {}
        with self._explaining("read"):
            for name in self.take_files():
                take = name.removesuffix(".npz")
                if take in self._damaged:
                    continue
                if take in self._words:
                    words[take] = self._words[take]
                    continue
                with self._skipping_damage(take):
                    words[take] = decode_word(self.take_path(take))
        self._words = words
        return dict(words)

    def takes_of(self, word: str | None) -> list[str]:
        if word is not None:
            (word,) = choose_words([word], self.words)
        return [take for take, its_word in self.takes().items() if its_word == word]

    def take_files(self) -> list[str]:
        """A cheap sign of whether the takes have changed."""
        with self._explaining("read"), suppress(FileNotFoundError):
            changed_ns = self._takes_folder.stat().st_mtime_ns
            listed_ns, names = self._listing
            if changed_ns != listed_ns:
                settled = time.time_ns() - changed_ns > _CLOCK_TICK_NS
                names = sorted(fnmatch.filter(os.listdir(self._takes_folder), "[!.]*.npz"))  # noqa: PTH208
                self._listing = changed_ns if settled else None, names
            return names
        return []

    def take_path(self, take: str) -> Path:
        return self._takes_folder / f"{take}.npz"

    def utterance(self, take: str) -> Utterance | None:
        """None if the take is damaged, or has just been forgotten."""
        with self._explaining("read"), self._skipping_damage(take):
            return decode_utterance(self.take_path(take))
        return None

    def add(self, word: str | None, utterance: Utterance) -> str:
        """Store a take for good, and return its id. A word holds the same video only once."""
        word = None if word is None else checked_word(word)
        with self.writing():
            if len(self.take_files()) >= MAX_TAKES:
                raise LipreadError(f"a profile holds {MAX_TAKES} takes at most; forget some first")
            if word is not None:
                # As two words, "Yes" and "yes" would leave the reader unsure of both.
                word = next((known for known in self.words if same_word(known, word)), word)
            digest = hashlib.sha256(utterance.crops.tobytes()).hexdigest()[:16]
            # A copy would vouch for its twin, and make the word seem steadier than it is.
            for take, its_word in self.takes().items():
                if take.endswith(digest) and its_word == word:
                    return take
            take = f"{time.time_ns():020d}-{digest}"
            self._takes_folder.mkdir(mode=0o700, exist_ok=True)
            with private_file(self.take_path(take)) as file:
                file.write(encode_take(word, utterance))
        return take

    def forget(self, word: str | None) -> int:
        """Delete every take of a word, and return how many there were."""
        takes = self.takes_of(word)
        self.forget_takes(takes)
        return len(takes)

    def forget_takes(self, takes: Iterable[str]) -> None:
        """Delete takes, and all that was derived from them."""
        takes = list(takes)
        with self.writing():
            if unknown := set(takes) - set(self.takes()):
                raise WrongCallError(f"the profile has no take {unknown.pop()!r}")
            self.cache_file.unlink(missing_ok=True)
            for take in takes:
                self.take_path(take).unlink()

    def delete(self) -> None:
        """Delete the whole profile. Other files that were put in its folder stay."""
        with self.writing():
            self.cache_file.unlink(missing_ok=True)
            with suppress(FileNotFoundError):
                shutil.rmtree(self._takes_folder)
            (self.folder / DESCRIPTION_FILE).unlink()
        with suppress(OSError):
            (self.folder / _LOCK_FILE).unlink(missing_ok=True)
            self.folder.rmdir()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Keep other writers out."""
        if not (self.folder / DESCRIPTION_FILE).exists():
            raise LipreadError(f"the profile {self.name!r} has been deleted")
        with self._explaining("write"), self._locked():
            yield

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock  # Slow to import, and reading does not need it.

        with FileLock(self.folder / _LOCK_FILE, timeout=_LOCK_WAIT_S, mode=0o600):
            # Only a writer that was killed can have left these, and they may hold crops.
            for folder in (self.folder, self._takes_folder):
                clear_drafts(folder, own_folder=True)
            yield

    def _create(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        description = self.folder / DESCRIPTION_FILE
        used = any(not path.name.startswith(".") for path in self.folder.iterdir())
        if used and not description.exists():
            raise LipreadError(f"{self.folder} holds other files; give the profile a new folder")
        self.folder.chmod(0o700)
        with self._locked(), private_file(description) as file:
            file.write(json.dumps({"format_version": FORMAT_VERSION}).encode())

    @contextmanager
    def _skipping_damage(self, take: str) -> Iterator[None]:
        """One bad file must not cost someone all their words."""
        try:
            yield
        except FileNotFoundError:
            pass
        except DamagedTakeError:
            self._damaged.add(take)
            _log.warning("%r is damaged and is not used; delete it", str(self.take_path(take)))

    @contextmanager
    def _explaining(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise LipreadError(f"cannot {verb} the profile in {self.folder}: {cause}") from error
