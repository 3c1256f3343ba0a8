"""What `serve` remembers across reboots, apart from profiles."""

import os
import re
import secrets
from pathlib import Path

from lipread.common.files import private_file


def lasting_token() -> str:
    """The same one until its file is deleted."""
    path = _folder() / "token"
    if not (path.exists() and re.fullmatch(rb"[\w-]{22,}", path.read_bytes().strip())):
        _write(path, secrets.token_urlsafe(16))
    return path.read_text().strip()


def prefers_built_in() -> bool:
    """Whether the user went back to the model's words after teaching their own."""
    return (_folder() / "built-in").exists()


def prefer_built_in(preferred: bool) -> None:
    if preferred:
        _write(_folder() / "built-in", "")
    else:
        (_folder() / "built-in").unlink(missing_ok=True)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with private_file(path) as file:
        file.write(text.encode())


def _folder() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "lipread")
