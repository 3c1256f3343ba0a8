"""Takes as video files, in a folder for each word."""

from pathlib import Path

from lipread.common.errors import LipreadError
from lipread.profiles.layout import labels_of, shown_files
from lipread.video.frames import VIDEO_SUFFIXES


def find_takes(folder: Path) -> dict[str | None, list[Path]]:
    """The videos in `folder`/<word>/, by word. None holds those to ignore."""
    if not folder.is_dir():
        raise LipreadError(f"{folder} is not a folder; it must hold a folder of videos per word")
    found: dict[str | None, list[Path]] = {}
    for path in shown_files(folder, depth=1):
        if path.suffix.lower() in VIDEO_SUFFIXES and path.parent != folder:
            labels = labels_of(folder, path)
            found.setdefault(labels[0] if labels else None, []).append(path)
    if not found:
        raise LipreadError(
            f"no videos at {folder / '<word>' / '<video>'}; "
            "name the folder that holds one speaker's word folders"
        )
    return found
