"""Which speakers may shape what: the development speakers, and the Javanese folds."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from lipread.common.models import MATCHING_VARIABLE, matching_folder

DEVELOPMENT_SPEAKERS = frozenset({"f02", "f04", "f06", "m01", "m02", "anya", "bill", "john"})
JAVANESE_FOLDS = {"fold-1": ("j01", "j06"), "fold-2": ("j03", "j07"), "fold-3": ("j04", "j10")}
"""The speakers that each fold's models never see."""


@contextmanager
def using_models(folder: Path) -> Iterator[None]:
    before, os.environ[MATCHING_VARIABLE] = matching_folder(), str(folder)
    try:
        yield
    finally:
        os.environ[MATCHING_VARIABLE] = str(before)


def models_without(speaker: str, work: Path | None) -> AbstractContextManager[None]:
    """Within it, the runtime uses the fold in `work` that holds this speaker out, if one does."""
    folds = [name for name, held_out in JAVANESE_FOLDS.items() if speaker in held_out]
    return using_models(work / folds[0]) if work and folds else nullcontext()
