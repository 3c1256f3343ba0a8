"""An offline lip reader."""

import importlib
import os
from typing import TYPE_CHECKING, Any

from lipread.common.errors import LipreadError
from lipread.recognise.reading import Candidate, Reading

if TYPE_CHECKING:
    from lipread.profiles.store import Profile
    from lipread.reader import LipReader

__all__ = ["Candidate", "LipReader", "LipreadError", "Profile", "Reading"]

# OpenCV reads these once, on import. Its own messages would only repeat ours, less clearly.
os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
# Our matrices are small, and on a busy machine OpenBLAS's threads spend seconds waiting in turn.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

_MODULES = {"LipReader": "lipread.reader", "Profile": "lipread.profiles.store"}


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `lipread doctor` can start when OpenCV is what is broken."""
    if name not in _MODULES:
        raise AttributeError(f"module 'lipread' has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULES[name]), name)
