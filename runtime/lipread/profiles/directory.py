"""A profile's folder: its description, its lock, and noticing what others change in it."""

import json
import logging
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic, TypeVar

from lipread.common.errors import LipreadError
from lipread.common.files import clear_drafts, private_file
from lipread.profiles.names import from_folder_name
from lipread.profiles.places import DESCRIPTION_FILE, TAKES_FOLDER, is_profile, profiles_folder

FORMAT_VERSION = 1
DESCRIPTION = json.dumps({"format_version": FORMAT_VERSION}).encode()
MEANINGS_FOLDER = "words"
_FILES_OF_USE = ("habits.json", "counts.json")
_LOCK_FILE = ".lock"
_LOCK_WAIT_S = 60
_CLOCK_TICK_NS = 2_100_000_000
"""Two changes this close may leave a folder with one time stamp, on the coarsest file system."""

_log = logging.getLogger(__name__)
_Content = TypeVar("_Content")


def is_sound_description(content: bytes, source: Path) -> bool:
    """Raises if it describes a format that is newer than this code."""
    try:
        newer = json.loads(content)["format_version"] > FORMAT_VERSION
    except (ValueError, TypeError, KeyError, RecursionError):
        return False
    if newer:
        raise LipreadError(f"{source} was written by a newer lipread; upgrade lipread")
    return True


class Watched(Generic[_Content]):
    """What `load` makes of a folder, made again only when the folder has changed."""

    def __init__(self, folder: Path, load: Callable[[], _Content]) -> None:
        self._folder, self._load = folder, load
        self._last: tuple[int, _Content] | None = None

    def get(self) -> _Content:
        changed_ns = 0
        with suppress(FileNotFoundError):
            changed_ns = self._folder.stat().st_mtime_ns
        if (last := self._last) and last[0] == changed_ns:
            return last[1]
        settled = abs(time.time_ns() - changed_ns) > _CLOCK_TICK_NS
        content = self._load()
        self._last = (changed_ns, content) if settled else None
        return content


class Directory:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = from_folder_name(folder.name)
        self.takes, self.meanings = folder / TAKES_FOLDER, folder / MEANINGS_FOLDER
        self.speech = folder / "speech"
        self.cache_file = folder / "cache.npz"
        self._description = folder / DESCRIPTION_FILE

    def create(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        used = any(not path.name.startswith(".") for path in self.folder.iterdir())
        if used and not self._description.exists():
            raise LipreadError(f"{self.folder} holds other files; give the profile a new folder")
        self.folder.chmod(0o700)
        with self._locked():
            self._describe()

    def check(self) -> None:
        """The takes describe themselves, so a damaged description costs none of them."""
        content = self._description.read_bytes() if self._description.exists() else b""
        if is_sound_description(content, self._description):
            return
        if content.strip(b"\0") and not any(self.takes.glob("*.npz")):
            raise LipreadError(f"{self._description} does not describe a lipread profile")
        with suppress(LipreadError), self.writing():  # The disk may be full or read-only.
            self._describe()
        _log.warning("%r was damaged; no take is lost by that", str(self._description))

    def delete(self) -> None:
        """Other files that were put in the folder stay."""
        with self.writing():
            for path in (self.cache_file, *(self.folder / name for name in _FILES_OF_USE)):
                path.unlink(missing_ok=True)
            for folder in (self.takes, self.meanings, self.speech):
                with suppress(FileNotFoundError):
                    shutil.rmtree(folder)
            for name in ("habits.json", "counts.json", DESCRIPTION_FILE):
                (self.folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            (self.folder / _LOCK_FILE).unlink(missing_ok=True)
            self.folder.rmdir()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Keep other writers out."""
        with self.explaining("write"):
            if not is_profile(self.folder):
                raise LipreadError(f"the profile {self.name!r} has been deleted")
            with self._locked():
                yield

    @contextmanager
    def explaining(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise LipreadError(f"cannot {verb} the profile in {self.folder}: {cause}") from error

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock  # Slow to import, and reading does not need it.

        with FileLock(self.folder / _LOCK_FILE, timeout=_LOCK_WAIT_S, mode=0o600):
            for folder in (self.folder, self.takes, self.meanings):
                clear_drafts(folder, own_folder=True)
            # An import that was killed leaves its takes beside the profiles.
            clear_drafts(self.folder.parent, own_folder=self.folder.parent == profiles_folder())
            yield

    def _describe(self) -> None:
        with private_file(self._description) as file:
            file.write(DESCRIPTION)
