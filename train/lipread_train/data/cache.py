"""Where prepared recordings are kept, and what makes them stale."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import cv2

import lipread
import lipread_models
from lipread.common.errors import LipreadError
from lipread.common.files import user_folder
from lipread.common.models import matching_folder
from lipread.segment.judge import JUDGE_FILE
from lipread_train.data.recordings import content_digest, files_of

_RUNTIME, _HERE = Path(lipread.__file__).parent, Path(__file__).parent


def cache_folder(chosen: Path | None = None) -> Path:
    """Made for its owner alone, since it holds pictures of people's mouths."""
    folder = chosen or user_folder("cache")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise LipreadError(
            f"cannot make the cache {folder}: {error.strerror}; name another with --cache"
        ) from error
    return folder


def part_of(cache: Path, name: str) -> Path:
    """Private too, in case the cache's folder was there before and is not."""
    (cache / name).mkdir(mode=0o700, exist_ok=True)
    return cache / name


def track_folder(cache: Path, *, mouth: bool) -> Path:
    """Named after all that shapes a crop, so that training never sees other crops than use does."""
    files = [
        *sorted(_RUNTIME.glob("face/*.py")),
        *sorted(_RUNTIME.glob("video/*.py")),
        *(_HERE / name for name in ("avletters.py", "miracl.py", "samples.py", "tracks.py")),
    ]
    if mouth:
        files.append(lipread_models.CLOSE_UP)
    else:
        mtcnn = Path(os.environ.get("LIPREAD_MTCNN") or lipread_models.MTCNN)
        files += sorted(mtcnn.glob("*.tflite"))
    return part_of(cache, f"{'mouths' if mouth else 'faces'}-{_version(files)}")


def bounds_version() -> str:
    """Kept apart from the tracks' version, since finding bounds again is quick."""
    own = [_HERE / name for name in ("bounds.py", "duplicates.py", "prepare.py")]
    runtime = [*sorted(_RUNTIME.glob("segment/*.py")), _RUNTIME / "pipeline.py"]
    return _version([*runtime, matching_folder() / JUDGE_FILE, *own])


def _version(files: Iterable[Path]) -> str:
    content = b"".join(path.read_bytes() for path in files)
    return hashlib.sha256(content + cv2.__version__.encode()).hexdigest()[:12]


class Index:
    """Small results by key, in one file that several commands can use at once."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript(
            "PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value TEXT) WITHOUT ROWID"
        )

    def get(self, key: object) -> Any:
        query = "SELECT value FROM results WHERE key = ?"
        row = self._database.execute(query, (_hashed(key),)).fetchone()
        return json.loads(row[0]) if row else None

    def put(self, key: object, value: object) -> None:
        query = "INSERT OR REPLACE INTO results VALUES (?, ?)"
        self._database.execute(query, (_hashed(key), json.dumps(value)))

    def digest(self, recording: Path) -> str:
        """The digest of its content, which is read again only once the recording is touched."""
        stats = [path.stat() for path in files_of(recording)]
        key = recording.absolute(), [(s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in stats]
        if not (digest := self.get(key)):
            self.put(key, digest := content_digest(recording))
        return str(digest)


def _hashed(key: object) -> bytes:
    return hashlib.sha256(repr(key).encode()).digest()[:16]


@contextmanager
def open_index(cache: Path) -> Iterator[Index]:
    path = part_of(cache, "index") / "results.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            yield Index(database)
    except sqlite3.Error as error:
        raise LipreadError(f"cannot use {path} ({error}); delete it and try again") from error
