"""An offline lip reader."""

import os

# OpenCV reads these once, on import. Its own messages would only repeat ours, less clearly.
os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")

from lipread.errors import LipreadError
from lipread.profiles.store import Profile
from lipread.reader import LipReader
from lipread.reading import Candidate, Reading

__all__ = ["Candidate", "LipReader", "LipreadError", "Profile", "Reading"]
