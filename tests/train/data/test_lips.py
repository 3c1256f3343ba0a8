import json
import shutil
import subprocess

import numpy as np
import pytest

from lipread_train.data.lips import lips_at, lips_file
from lipread_train.data.prepare import prepare_data
from tests.conftest import ROOT
from tests.train.data.helpers import draw, run

MEDIAPIPE_COMMAND = ROOT / ".venv-mediapipe/bin/lipread-train"


@pytest.fixture(scope="module")
def marked(data, tmp_path_factory):
    """Three people's sentences, and a cache with FaceMesh's points for them."""
    if not MEDIAPIPE_COMMAND.exists():
        pytest.skip("MediaPipe's environment is not built; `make test` builds it")
    videos, cache = tmp_path_factory.mktemp("videos"), tmp_path_factory.mktemp("cache")
    for speaker in ("s2", "s4", "s31"):
        video = min((data / "grid" / speaker).glob("*.mp4"))
        for path in (video, video.with_suffix(".align")):
            shutil.copyfile(path, videos / path.name)
    command = [MEDIAPIPE_COMMAND, "landmarks", videos, "--cache", cache]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("Lip points are stored for 3 recordings.\n", "")
    return videos, cache


def test_facemesh_finds_the_lips_in_the_middle_of_our_crops(marked):
    videos, cache = marked
    for sample in prepare_data(videos, cache=cache).samples[::6]:
        track = sample.track()
        found, points = lips_at(sample, track["time_s"])
        assert found.mean() > 0.95
        offsets = (points.mean(axis=1) - track["centre"][found]) / track["across"][found]
        assert abs(offsets).mean() < 0.07


def test_prepare_flags_a_crop_that_misses_the_lips(marked, tmp_path):
    videos, cache = marked[0], shutil.copytree(marked[1], tmp_path / "cache")
    moved = prepare_data(videos, cache=cache).samples[0]
    lips = np.load(lips_file(cache, moved.digest))
    lips["points"] += 0.3j * moved.track()["across"][0]
    np.save(lips_file(cache, moved.digest), lips)
    summary = json.loads(run("prepare", videos, "--cache", cache, "--json").stdout)
    assert summary["checked_by_mediapipe"] >= 17
    assert {clip["file"] for clip in summary["crop_misses_mouth"]} == {str(moved.clip.path)}


def test_without_mediapipe_the_make_target_is_named(tmp_path):
    draw(tmp_path / "one/1.mp4", "one")
    result = run("landmarks", tmp_path)
    assert result.exit_code == 1
    assert "make landmarks" in result.stderr
