"""Where files belong, and writing one whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal

DRAFT_PREFIX = ".draft-"
_XDG_DEFAULTS = {"data": ".local/share", "config": ".config", "cache": ".cache"}


def user_folder(kind: Literal["data", "config", "cache"]) -> Path:
    """lipread's own XDG folder of that kind. It may not exist yet."""
    home = os.environ.get(f"XDG_{kind.upper()}_HOME") or Path.home() / _XDG_DEFAULTS[kind]
    return Path(home, "lipread")


@contextmanager
def private_file(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """A file that only its owner can read, and that appears at `path` whole or not at all.

    What can be made again, such as a cache, need not wait to be `durable` on the disk.
    """
    descriptor, draft = tempfile.mkstemp(prefix=DRAFT_PREFIX, dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(descriptor)  # A Pi is switched off by pulling its plug.
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
