"""Write takes as video files, for a data set."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from lipread.common.arrays import Ints
from lipread.common.files import clear_drafts, flush, scratch_folder
from lipread.profiles.names import to_folder_name
from lipread.profiles.takes import MAX_TAKE_S
from lipread.segment.utterance import Utterance
from lipread.video.frames import Frame
from lipread.video.writing import write_video

_REST_S = 0.4
_LONGEST_PAUSE_S = 5.0


class Recorder:
    """Remembers the last seconds of video, and writes takes from it as `folder`/<word>/<n>.mp4."""

    def __init__(self, folder: Path, words: Sequence[str]) -> None:
        self._folder = folder
        self._word_folders = {word: folder / to_folder_name(word) for word in words}
        self._recent: deque[tuple[float, Ints]] = deque()
        self._last_end_s = -np.inf
        clear_drafts(folder, own_folder=True)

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
        with scratch_folder(self._folder) as drafts:
            draft = drafts / "take.mp4"
            self._write(draft, utterance)
            with FileLock(self._folder / ".lock"):
                numbers = (int(path.stem) for path in folder.iterdir() if path.stem.isdecimal())
                take = draft.replace(folder / f"{max(numbers, default=0) + 1:03d}.mp4")
        flush(folder)
        return str(take)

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
