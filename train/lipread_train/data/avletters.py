"""AVLetters as it is published: a MATLAB file of grey mouths for each take of each letter."""

import re
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from lipread.common.errors import LipreadError
from lipread.video.frames import Frame
from lipread_train.data.clips import Clip

SUFFIX = ".mat"
_NAME = re.compile(r"(?P<letter>[a-z])\d+_(?P<speaker>.+)-lips\.mat")
_SIZE_WH = (80, 60)
_FPS = 25


def letter_clip(path: Path) -> Clip | None:
    """None unless the file is named like A1_Anya-lips.mat."""
    name = _NAME.fullmatch(path.name.lower())
    return Clip(path, name["letter"], name["speaker"]) if name else None


def read_frames(path: Path) -> Iterator[Frame]:
    from scipy.io import loadmat

    try:
        columns = loadmat(path, variable_names=["vid"])["vid"]
        images = np.clip(columns.T.reshape(columns.shape[1], *_SIZE_WH), 0, 255).astype(np.uint8)
    # SciPy has no one type for a damaged file: it raises whatever its parser runs into.
    except Exception as error:
        raise LipreadError("not an AVLetters file, whose `vid` holds 80x60 frames") from error
    for number, image in enumerate(images):
        yield Frame(number / _FPS, cv2.cvtColor(image.T, cv2.COLOR_GRAY2BGR))
