"""Videos in folders that name their words. `teach` and training both read them through here."""

import math
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from lipread.profiles.names import IGNORE_FOLDER, from_folder_name

_SYSTEM_FOLDERS = ("__MACOSX", "@eaDir", "$RECYCLE.BIN")


def shown_files(
    root: Path, depth: float = math.inf, on_error: Callable[[OSError], None] | None = None
) -> Iterator[Path]:
    """Every file that is not hidden, with 9 before 10. A linked folder is entered once.

    At `depth` 1, the walk enters the folders in `root` and none below them.
    """
    entered = set()
    for name, folders, files in os.walk(root, onerror=on_error, followlinks=True):
        folder = Path(name)
        if (real := folder.resolve()) in entered:
            folders.clear()
            continue
        entered.add(real)
        deeper = len(folder.parts) - len(root.parts) < depth
        folders[:] = sorted(filter(_is_shown, folders)) if deeper else []
        paths = (folder / file for file in filter(_is_shown, files))
        yield from sorted(paths, key=lambda path: (len(path.stem), path.name))


def labels_of(root: Path, path: Path) -> list[str] | None:
    """What the folders between the two say, the word last. None for a movement to ignore."""
    folders = path.parts[len(root.parts) : -1]
    if any(map(means_ignore, folders)):
        return None
    return list(map(from_folder_name, folders))


def means_ignore(name: str) -> bool:
    return name.strip().lower() == IGNORE_FOLDER


def _is_shown(name: str) -> bool:
    return not name.startswith(".") and name not in _SYSTEM_FOLDERS
