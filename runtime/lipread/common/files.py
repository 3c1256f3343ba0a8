"""Where files belong, and writing one whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO, Literal

DRAFT_PREFIX = ".draft-"
_OWN_PREFIX = f"{DRAFT_PREFIX}lipread-"
_XDG_DEFAULTS = {
    "data": ".local/share",
    "config": ".config",
    "cache": ".cache",
    "state": ".local/state",
}


def user_folder(kind: Literal["data", "config", "cache", "state"]) -> Path:
    """lipread's own XDG folder of that kind. It may not exist yet."""
    home = os.environ.get(f"XDG_{kind.upper()}_HOME") or Path.home() / _XDG_DEFAULTS[kind]
    return Path(home, "lipread")


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A private folder in `parent`. If this process is killed, the next one there clears it."""
    from filelock import FileLock  # Slow to import, and reading does not need it.

    parent.stat()  # The lock would make a folder that is missing.
    _clear_drafts_once(parent)
    folder = parent / f"{_OWN_PREFIX}{os.urandom(8).hex()}"
    try:
        with FileLock(_lock_of(folder), mode=0o600):
            folder.mkdir(mode=0o700)
            yield folder
    finally:
        _remove(folder)


@contextmanager
def draft_of(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Where to write what then appears at `path`, whole or not at all.

    A Pi is switched off by pulling its plug, so only what can be made again need not be `durable`.
    """
    with scratch_folder(path.parent) as folder:
        draft = folder / f"draft{path.suffix}"
        yield draft
        if durable:
            flush(draft)
        draft.replace(path)
    if durable:
        flush(path.parent)


@contextmanager
def private_file(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """A file that only its owner can read, and that appears at `path` whole or not at all."""
    with draft_of(path, durable=durable) as draft:
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            yield file


def flush(path: Path) -> None:
    """Put a file's content, or a folder's list of names, on the disk."""
    if path.is_dir():
        with suppress(OSError):  # Windows and some network file systems cannot.
            _sync(os.open(path, os.O_RDONLY))
    else:
        _sync(os.open(path, os.O_RDWR))


def clear_drafts(folder: Path, *, own_folder: bool = False) -> None:
    """Delete what killed writers left, which may hold a face. Drafts in use stay.

    Release 0.1 gave drafts names that a user's file might have too, so those go only from
    lipread's `own_folder`.
    """
    from filelock import FileLock

    prefix = DRAFT_PREFIX if own_folder else _OWN_PREFIX
    for draft in list(folder.glob(f"{prefix}*")):
        # A writer takes its lock before it makes its folder, so a free lock means a dead writer.
        if draft.suffix != ".lock":
            with suppress(OSError), FileLock(_lock_of(draft), timeout=0, mode=0o600):
                _remove(draft)


_clear_drafts_once = cache(clear_drafts)  # A cache may hold a hundred thousand files.


def _lock_of(draft: Path) -> Path:
    return draft.with_name(f"{draft.name}.lock")


def _remove(draft: Path) -> None:
    shutil.rmtree(draft, ignore_errors=True)
    for path in (draft, _lock_of(draft)):
        with suppress(OSError):
            path.unlink()


def _sync(descriptor: int) -> None:
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
