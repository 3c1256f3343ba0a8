"""Read a recording, whether it is a video, an AVLetters file or a folder of frames."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from lipread.segment.clip import Timing, clip_frames
from lipread.video.files import read_frames
from lipread.video.frames import Frame
from lipread_train.data import avletters, miracl


def is_mouth_only(path: Path) -> bool:
    return path.suffix.lower() == avletters.SUFFIX


def recording_frames(path: Path, *, one_utterance: bool = False) -> Iterator[Frame]:
    """A video that should be `one_utterance` is refused past the runtime's limit for one."""
    if path.is_dir():
        return miracl.read_frames(path)
    if is_mouth_only(path):
        return avletters.read_frames(path)
    return clip_frames(path, Timing()) if one_utterance else read_frames(path)


def files_of(path: Path) -> list[Path]:
    return list(miracl.frame_files(path).values()) if path.is_dir() else [path]


def content_digest(path: Path) -> str:
    """Bundles store these, so the way it is computed must never change."""
    digest = hashlib.sha256()
    for part in files_of(path):
        with part.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()[:16]
