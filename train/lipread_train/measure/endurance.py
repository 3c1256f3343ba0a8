"""The memory of `lipread listen` over a long video. Needs Linux and ffmpeg."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from lipread.common.errors import LipreadError

_WARM_UP_S = 30.0


def memory_mb(video: Path, minutes: float, model: Path | None = None) -> list[float]:
    """The resident size at each reading after the warm-up, with `video` looped for `minutes`."""
    if not shutil.which("ffmpeg"):
        raise LipreadError("measuring memory needs ffmpeg; install it")
    video, sizes_mb = video.absolute(), []
    with tempfile.TemporaryDirectory() as folder:
        looped = Path(folder) / "looped.mp4"
        loop = ["ffmpeg", "-v", "error", "-nostdin", "-stream_loop", "-1", "-i", str(video)]
        subprocess.run([*loop, "-t", str(60 * minutes), "-c", "copy", str(looped)], check=True)
        listen = [sys.executable, "-m", "lipread", "listen", str(looped), "--json"]
        listen += ["--model", str(model)] if model else []
        with subprocess.Popen(listen, stdout=subprocess.PIPE) as process:
            for line in process.stdout or ():
                if json.loads(line)["start"] >= _WARM_UP_S:
                    sizes_mb.append(_resident_mb(process.pid))
    if process.returncode or not sizes_mb:
        raise LipreadError(f"`lipread listen` failed, or found no utterance, on {video}")
    return sizes_mb


def _resident_mb(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6
