from dataclasses import replace

import numpy as np
import pytest

from lipread import LipreadError
from lipread.profiles.folders import find_takes
from lipread.profiles.recorder import Recorder
from lipread.video.files import read_frames
from lipread.video.frames import Frame
from tests.runtime.profiles.takes import noise


def test_videos_are_found_as_people_save_them(tmp_path):
    for name in ("a%2Fb/10.MOV", "a%2Fb/9.mp4", "a%2Fb/._9.mp4", "a%2Fb/x.txt", "_ignore/y.mkv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = {word: [path.name for path in paths] for word, paths in find_takes(tmp_path).items()}
    assert found == {"a/b": ["9.mp4", "10.MOV"], None: ["y.mkv"]}
    with pytest.raises(LipreadError, match="no videos"):
        find_takes(tmp_path / "_ignore")


def test_a_recording_plays_at_true_speed_though_frames_were_dropped(tmp_path):
    recorder = Recorder(tmp_path, ["a"])
    for index in range(90):
        if index % 4 and not 40 < index < 45:
            recorder.remember(Frame(index / 30, np.full((48, 64, 3), 2 * index, np.uint8)))
    file = recorder.keep("a", replace(noise(0), start_s=1.0, end_s=2.0))
    frames = list(read_frames(tmp_path / file))
    shown_s = np.array([frame.image.mean() / 60 for frame in frames])
    assert frames[-1].time_s == pytest.approx(1.8, abs=0.1)
    assert shown_s - shown_s[0] == pytest.approx([frame.time_s for frame in frames], abs=0.13)
