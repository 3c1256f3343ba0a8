"""Write a file that only its owner can read, whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

DRAFT_PREFIX = ".draft-"


@contextmanager
def private_file(path: Path) -> Iterator[BinaryIO]:
    descriptor, draft = tempfile.mkstemp(prefix=DRAFT_PREFIX, dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)  # A Pi is switched off by pulling its plug.
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
