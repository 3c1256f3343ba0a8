"""Drawn clips on disk, each written once for the whole run."""

import atexit
import functools
import shutil
import tempfile
from pathlib import Path

import pytest

from lipread.drawn import Speaker

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")


def take_of(*words):
    return Speaker(0, size=0.42).say(*words, rest_s=0.6 if words else 1.5)


@functools.cache
def clip_of(*words, mouth=False):
    folder = tempfile.mkdtemp(prefix="lipread-test-")
    atexit.register(shutil.rmtree, folder)
    size_wh = None if mouth else (360, 288)
    return take_of(*words).write(Path(folder) / "clip.mp4", size_wh=size_wh, mouth=mouth)
