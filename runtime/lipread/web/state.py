"""What `serve` remembers across reboots, apart from profiles."""

import re
import secrets
from pathlib import Path
from typing import Literal

from lipread.common.files import private_file, user_folder

Vocabulary = Literal["own", "built-in", "both"]


def lasting_token() -> str:
    """The same one until its file is deleted."""
    path = _folder() / "token"
    if not (path.exists() and re.fullmatch(rb"[\w-]{22,}", path.read_bytes().strip())):
        _write(path, secrets.token_urlsafe(16))
    return path.read_text().strip()


def chosen_vocabulary() -> Vocabulary:
    """Which words are read when no profile is named, once some are taught."""
    try:
        return "both" if (_folder() / "built-in").read_bytes() == b"both" else "built-in"
    except FileNotFoundError:
        return "own"


def choose_vocabulary(vocabulary: Vocabulary) -> None:
    if vocabulary == "own":
        (_folder() / "built-in").unlink(missing_ok=True)
    elif vocabulary != chosen_vocabulary():
        _write(_folder() / "built-in", vocabulary)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with private_file(path) as file:
        file.write(text.encode())


def _folder() -> Path:
    return user_folder("state")
