"""Where profiles are."""

import os
from pathlib import Path

from lipread.common.files import user_folder
from lipread.profiles.names import to_folder_name

DESCRIPTION_FILE = "profile.json"
TAKES_FOLDER = "takes"

ProfileName = str | os.PathLike[str]


def named_folder(name: str) -> Path:
    return profiles_folder() / to_folder_name(name)


def named_profiles() -> list[Path]:
    return sorted(filter(is_profile, profiles_folder().glob("[!.]*/")))


def is_profile(folder: Path) -> bool:
    """Takes make it one, even if its description is lost."""
    takes = (folder / TAKES_FOLDER).glob(f"{'[0-9]' * 20}-*.npz")
    return (folder / DESCRIPTION_FILE).is_file() or any(takes)


def profile_folder(profile: ProfileName) -> Path:
    """Text is a path if it is absolute, starts with ./ or leads to a profile. Else it is a name."""
    if isinstance(profile, os.PathLike):
        return Path(profile).absolute()
    if isinstance(profile, str) and (
        Path(profile).is_absolute() or profile.startswith(("./", f".{os.sep}"))
    ):
        return Path(profile).absolute()
    named = named_folder(profile)
    if not named.exists() and is_profile(Path(profile)):
        return Path(profile).absolute()
    return named


def profiles_folder() -> Path:
    return user_folder("data") / "profiles"
