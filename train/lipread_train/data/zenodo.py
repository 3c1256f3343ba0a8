"""Fetch GRID from its Zenodo record: resumably, and checked against the record's checksums."""

import hashlib
import http.client
import json
import shutil
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from tqdm import tqdm

from lipread.common.errors import LipreadError
from lipread_train.data.fetching import open_url, persist

GRID_RECORD = "https://zenodo.org/api/records/3625687"
GRID_SPEAKERS = tuple(f"s{number}" for number in range(1, 35) if number != 21)
"""The corpus has no video of s21."""

_BLOCK_BYTES = 1 << 16


@dataclass(frozen=True)
class Archive:
    name: str
    """Of the folder that it unpacks to."""
    url: str
    size: int
    md5: str


def download_grid(folder: Path, speakers: Sequence[str], record_url: str) -> Iterator[str]:
    """Make `alignments` and a folder for each speaker, and yield each name when it is whole."""
    folder.mkdir(parents=True, exist_ok=True)
    wanted = [name for name in ("alignments", *speakers) if not (folder / name).is_dir()]
    if not wanted:
        return
    archives = _list_archives(record_url, wanted)
    # Hidden, so that what is half done is not taken for part of the data set.
    work = folder / ".downloads"
    work.mkdir(exist_ok=True)
    try:
        with FileLock(work / "lock", timeout=0):
            _check_space(archives, work)
            for archive in archives:
                file = _fetch(archive, work)
                _unpack(file, work / archive.name)
                (work / archive.name).rename(folder / archive.name)
                file.unlink()
                yield archive.name
    except Timeout as error:
        raise LipreadError(f"another download into {folder} is running") from error


def _list_archives(record_url: str, names: Sequence[str]) -> list[Archive]:
    def ask() -> bytes:
        with open_url(record_url) as reply:
            return bytes(reply.read())

    record = persist(record_url, ask)
    try:
        files = {file["key"]: file for file in json.loads(record)["files"]}
        return [
            Archive(
                name,
                f"{record_url}/files/{name}.zip/content",
                int(files[f"{name}.zip"]["size"]),
                files[f"{name}.zip"]["checksum"].removeprefix("md5:"),
            )
            for name in names
        ]
    except KeyError as error:
        raise LipreadError(f"the record {record_url} does not list {error}") from error
    except (ValueError, TypeError, AttributeError) as error:
        raise LipreadError(f"{record_url} is not a Zenodo record") from error


def _check_space(archives: Sequence[Archive], work: Path) -> None:
    sizes = [archive.size for archive in archives]
    # Video unpacks to about the size of its archive, which is deleted only afterwards.
    needed = sum(sizes) + max(sizes) - sum(file.stat().st_size for file in work.glob("*.zip"))
    if needed > (free := shutil.disk_usage(work).free):
        raise LipreadError(
            f"this needs {needed / 1e9:.1f} GB and {work.parent} has {free / 1e9:.1f} free; "
            "choose fewer --speakers"
        )


def _fetch(archive: Archive, work: Path) -> Path:
    path = work / f"{archive.name}.zip"
    path.touch()
    if path.stat().st_size < archive.size:
        persist(archive.url, lambda: _fetch_rest(archive, path), lambda: path.stat().st_size)
    with path.open("rb") as file:
        md5 = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
    if md5 != archive.md5:
        path.unlink()
        raise LipreadError(f"{path.name} does not match its checksum; run the command again")
    return path


def _fetch_rest(archive: Archive, path: Path) -> None:
    have = path.stat().st_size
    with open_url(archive.url, have) as reply, path.open("ab") as file:
        if reply.status != http.client.PARTIAL_CONTENT:
            have = file.truncate(0)
        with tqdm(
            desc=path.name,
            total=archive.size,
            initial=have,
            unit="B",
            unit_scale=True,
            leave=False,
            disable=None,
        ) as progress:
            while block := reply.read(min(_BLOCK_BYTES, archive.size - have)):
                have += file.write(block)
                progress.update(len(block))
    if have < archive.size:
        raise ConnectionAbortedError("the connection broke off")


def _unpack(path: Path, target: Path) -> None:
    """Only videos and alignments, and by their own names, so nothing can land outside `target`."""
    target.mkdir(exist_ok=True)
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                name = Path(member).name
                if name.endswith((".mpg", ".align")) and not name.startswith("."):
                    (target / name).write_bytes(archive.read(member))
    except zipfile.BadZipFile as error:
        raise LipreadError(f"{path} is not a whole zip file: {error}") from error
