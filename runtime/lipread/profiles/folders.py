"""Takes as video files, in a folder for each word."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from lipread.common.arrays import Ints
from lipread.common.errors import LipreadError
from lipread.common.files import DRAFT_PREFIX
from lipread.profiles.layout import labels_of, shown_files
from lipread.profiles.names import to_folder_name
from lipread.profiles.takes import MAX_TAKE_S
from lipread.segment.utterance import Utterance
from lipread.video.files import read_frames
from lipread.video.frames import VIDEO_SUFFIXES, Frame
from lipread.video.writing import write_video

_REST_S = 0.4
_LONGEST_PAUSE_S = 5.0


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


class Recorder:
    """Remembers the last seconds of video, and writes takes from it as `folder`/<word>/<n>.mp4."""

    def __init__(self, folder: Path, words: Sequence[str]) -> None:
        self._folder = folder
        self._word_folders = {word: folder / to_folder_name(word) for word in words}
        self._recent: deque[tuple[float, Ints]] = deque()
        self._last_end_s = -np.inf

    def remember(self, frame: Frame) -> None:
        # Raw frames of a long phrase would fill a Pi's memory.
        self._recent.append((frame.time_s, cv2.imencode(".jpg", frame.image)[1]))
        while self._recent[0][0] < frame.time_s - MAX_TAKE_S - _LONGEST_PAUSE_S:
            self._recent.popleft()

    def keep(self, word: str | None, utterance: Utterance) -> str:
        from filelock import FileLock

        assert word is not None
        folder = self._word_folders[word]
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
        with TemporaryDirectory(prefix=DRAFT_PREFIX, dir=self._folder) as drafts:
            draft = Path(drafts, "take.mp4")
            self._write(draft, utterance)
            with FileLock(self._folder / ".lock"):
                numbers = (int(path.stem) for path in folder.iterdir() if path.stem.isdecimal())
                return str(draft.replace(folder / f"{max(numbers, default=0) + 1:03d}.mp4"))

    def _write(self, path: Path, utterance: Utterance) -> None:
        start_s = max(utterance.start_s - _REST_S, min(self._last_end_s, utterance.start_s))
        self._last_end_s = utterance.end_s
        frames = [
            frame for frame in self._recent if start_s <= frame[0] <= utterance.end_s + _REST_S
        ]
        times_s = np.array([time_s for time_s, _ in frames])
        # The file has one rate. A camera drops frames, so each tick shows the nearest one.
        fps = max(1.0, round(1 / float(np.median(np.diff(times_s))), 2))
        ticks_s = np.arange(times_s[0], times_s[-1] + 0.5 / fps, 1 / fps)
        nearest = np.abs(ticks_s[:, None] - times_s).argmin(axis=1)
        images = (np.asarray(cv2.imdecode(frames[i][1], cv2.IMREAD_COLOR)) for i in nearest)
        write_video(path, images, fps)
        # OpenCV says nothing when the disk fills up.
        try:
            deque(read_frames(path), maxlen=0)
        except LipreadError as error:
            raise LipreadError(f"cannot write to {self._folder}; is the disk full?") from error
