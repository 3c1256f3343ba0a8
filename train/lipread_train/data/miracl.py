"""MIRACL-VC1 as it is published: F01/words/01/01/color_001.jpg, a folder for each take."""

import re
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from lipread.common.errors import LipreadError
from lipread.video.frames import Frame
from lipread_train.data.clips import Clip

FRAME_NAME = re.compile(r"color_(\d+)\.(?:jpe?g|png)", re.IGNORECASE)
_FPS = 15
_SAID = {
    "words": (
        "begin",
        "choose",
        "connection",
        "navigation",
        "next",
        "previous",
        "start",
        "stop",
        "hello",
        "web",
    ),
    "phrases": (
        "stop navigation",
        "excuse me",
        "i am sorry",
        "thank you",
        "good bye",
        "i love this game",
        "nice to meet you",
        "you are welcome",
        "how are you",
        "have a good time",
    ),
}
_SAID_BY_FOLDERS = {
    (kind, f"{number:02}"): text
    for kind, texts in _SAID.items()
    for number, text in enumerate(texts, start=1)
}


def take_clip(folder: Path) -> Clip | None:
    """None unless `folder` is <speaker>/<words or phrases>/<01 to 10>/<take>."""
    said = folder.absolute().parent
    word = _SAID_BY_FOLDERS.get((said.parent.name.lower(), said.name))
    return Clip(folder, word, said.parent.parent.name.lower()) if word else None


def frame_files(folder: Path) -> dict[int, Path]:
    """The colour frames by their numbers, in order. The depth frames beside them are left out."""
    names = ((FRAME_NAME.fullmatch(path.name), path) for path in folder.iterdir())
    return dict(sorted((int(name[1]), path) for name, path in names if name))


def read_frames(folder: Path) -> Iterator[Frame]:
    files = frame_files(folder)
    first = min(files, default=0)
    for number, path in files.items():
        content = np.fromfile(path, np.uint8)
        if not content.size or (image := cv2.imdecode(content, cv2.IMREAD_COLOR)) is None:
            raise LipreadError(f"{path.name} is not a picture, or a damaged one")
        yield Frame((number - first) / _FPS, image)
