"""Move a profile as one file: a zip of its folder, less the cache and whatever is damaged."""

import io
import logging
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lipread.common.errors import LipreadError
from lipread.common.files import flush, private_file, scratch_folder
from lipread.common.sound import MAX_RECORDING_BYTES, Sound
from lipread.profiles.directory import DESCRIPTION, MEANINGS_FOLDER, is_sound_description
from lipread.profiles.ledger import MAX_TAKES
from lipread.profiles.meanings import decode_meaning
from lipread.profiles.places import DESCRIPTION_FILE, TAKES_FOLDER, ProfileName, profile_folder
from lipread.profiles.store import Profile
from lipread.profiles.takes import MAX_TAKE_BYTES, decode_utterance, decode_word, is_confirmed
from lipread.segment.utterance import Utterance

_TAKE_MEMBER = re.compile(rf"{TAKES_FOLDER}/[^/]+\.npz")
_MEANING_MEMBER = re.compile(rf"{MEANINGS_FOLDER}/\w+\.json")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError)

_log = logging.getLogger(__name__)


def export_profile(profile: Profile, file: Path) -> None:
    if file.exists():
        raise LipreadError(f"{file} exists already; give the export another name")
    try:
        with private_file(file) as stream, zipfile.ZipFile(stream, "w") as archive:
            archive.writestr(zipfile.ZipInfo(DESCRIPTION_FILE), DESCRIPTION)
            paths = [profile.take_path(take) for take in profile.takes() if profile.utterance(take)]
            paths += [path for w in profile.meanings.all() for path in profile.meanings.files(w)]
            for path in paths:
                member = zipfile.ZipInfo(path.relative_to(profile.folder).as_posix())
                with suppress(FileNotFoundError):  # It has just been forgotten.
                    archive.writestr(member, path.read_bytes(), zipfile.ZIP_DEFLATED)
    except OSError as error:
        raise LipreadError(f"cannot write {file}: {error.strerror}") from error


def import_profile(file: Path, name: ProfileName) -> Profile:
    """The new profile appears with all that is sound in the file, or not at all."""
    folder = profile_folder(name)
    try:
        if folder.exists() and any(folder.iterdir()):
            raise LipreadError(f"{folder} exists already; import under another name")
        with zipfile.ZipFile(file) as archive:
            takes = _take_members(archive, file)
            folder.parent.mkdir(parents=True, exist_ok=True)
            with scratch_folder(folder.parent) as drafts:
                draft = Profile(drafts / "profile", create=True)
                if not draft.add_all(_takes(archive, takes)) and takes:
                    raise zipfile.BadZipFile
                _copy_meanings(archive, draft)
                draft.folder.replace(folder)
            flush(folder.parent)
    except _DAMAGE as error:
        raise LipreadError(
            f"{file} is not an exported profile, or is damaged; export it again"
        ) from error
    except OSError as error:
        raise LipreadError(f"cannot import {file}: {error.strerror or error}") from error
    return Profile(folder)


def _take_members(archive: zipfile.ZipFile, file: Path) -> list[str]:
    """No name in the archive is ever used as a path."""
    members = sorted(filter(_TAKE_MEMBER.fullmatch, archive.namelist()))
    described = False
    with suppress(*_DAMAGE):
        described = is_sound_description(_member(archive, DESCRIPTION_FILE), file)
    if not (described or members):
        raise zipfile.BadZipFile
    if len(members) > MAX_TAKES:
        raise LipreadError(f"a profile holds {MAX_TAKES} takes at most")
    return members


def _takes(
    archive: zipfile.ZipFile, members: list[str]
) -> Iterator[tuple[str | None, Utterance, bool]]:
    for member in members:
        with _leaving_out_damage(member):
            content = io.BytesIO(_member(archive, member))
            confirmed = is_confirmed(member.removesuffix(".npz"))
            yield decode_word(content), decode_utterance(content), confirmed


def _copy_meanings(archive: zipfile.ZipFile, profile: Profile) -> None:
    names = set(archive.namelist())
    for member in sorted(filter(_MEANING_MEMBER.fullmatch, names))[:MAX_TAKES]:
        word = sound = None
        with _leaving_out_damage(member):
            word, meaning = decode_meaning(_member(archive, member))
        if word is None:
            continue
        profile.meanings.set(word, say=meaning.say, role=meaning.role, alarm=meaning.alarm)
        if (recording := member.removesuffix(".json") + ".wav") in names:
            with _leaving_out_damage(recording):
                sound = Sound.from_wav(_member(archive, recording, MAX_RECORDING_BYTES))
            profile.meanings.set_recording(word, sound)


def _member(archive: zipfile.ZipFile, name: str, limit: int = MAX_TAKE_BYTES) -> bytes:
    with archive.open(name) as member:
        return member.read(limit)


@contextmanager
def _leaving_out_damage(member: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, LipreadError):
        _log.warning("%r is damaged and is left out", member)
