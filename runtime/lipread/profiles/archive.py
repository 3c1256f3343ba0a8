"""Move a profile as one file: a zip of its folder, less the cache."""

import io
import re
import tempfile
import zipfile
import zlib
from pathlib import Path

from lipread.common.errors import LipreadError
from lipread.common.files import private_file
from lipread.profiles.places import DESCRIPTION_FILE, ProfileName, profile_folder
from lipread.profiles.store import MAX_TAKES, Profile, check_description
from lipread.profiles.takes import MAX_TAKE_BYTES, DamagedTakeError, decode_utterance, decode_word

_TAKE_MEMBER = re.compile(r"takes/[\w-]+\.npz", re.ASCII)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError)


def export_profile(profile: Profile, file: Path) -> None:
    if file.exists():
        raise LipreadError(f"{file} exists already; give the export another name")
    try:
        with private_file(file) as stream, zipfile.ZipFile(stream, "w") as archive:
            for path in (
                profile.folder / DESCRIPTION_FILE,
                *map(profile.take_path, profile.takes()),
            ):
                member = zipfile.ZipInfo(path.relative_to(profile.folder).as_posix())
                archive.writestr(member, path.read_bytes(), zipfile.ZIP_DEFLATED)
    except OSError as error:
        raise LipreadError(f"cannot write {file}: {error.strerror}") from error


def import_profile(file: Path, name: ProfileName) -> Profile:
    """The new profile appears with all its takes, or not at all."""
    folder = profile_folder(name)
    try:
        if folder.exists() and any(folder.iterdir()):
            raise LipreadError(f"{folder} exists already; import under another name")
        with zipfile.ZipFile(file) as archive:
            check_description(_member(archive, DESCRIPTION_FILE), file)
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder.parent) as drafts:
                draft = Profile(Path(drafts, "profile"), create=True)
                _copy_takes(archive, draft)
                draft.folder.replace(folder)
    except (*_DAMAGE, DamagedTakeError) as error:
        raise LipreadError(
            f"{file} is not an exported profile, or is damaged; export it again"
        ) from error
    except OSError as error:
        raise LipreadError(f"cannot import {file}: {error.strerror or error}") from error
    return Profile(folder)


def _copy_takes(archive: zipfile.ZipFile, profile: Profile) -> None:
    # No name in the archive is used as a path.
    members = sorted(filter(_TAKE_MEMBER.fullmatch, archive.namelist()))
    if len(members) > MAX_TAKES:
        raise LipreadError(f"a profile holds {MAX_TAKES} takes at most")
    for member in members:
        content = _member(archive, member)
        profile.add(decode_word(io.BytesIO(content)), decode_utterance(io.BytesIO(content)))


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        return member.read(MAX_TAKE_BYTES)
