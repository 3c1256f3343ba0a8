import resource

import numpy as np
import pytest

from lipread import LipreadError
from lipread.video.writing import write_video
from tests.runtime.video.test_files import NOT_UTF8, greys, times


@pytest.mark.parametrize("folder", ["plain", "100%d", NOT_UTF8], ids=ascii)
def test_a_video_is_written_into_any_folder(tmp_path, folder):
    path = tmp_path / folder / f"{folder}.MP4"
    path.parent.mkdir()
    write_video(path, greys(10), 12.5)
    assert times(path)[-1] == pytest.approx(0.72)
    assert list(path.parent.iterdir()) == [path]


def test_a_failure_midway_leaves_the_old_file(tmp_path):
    def images():
        yield from greys(3)
        raise KeyboardInterrupt

    (tmp_path / "a.mp4").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_video(tmp_path / "a.mp4", images(), 25)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["missing/a.mp4", "a.txt", "a", "a.png", "a.m3u8"])
def test_a_name_that_cannot_be_written_is_refused(tmp_path, name):
    with pytest.raises(LipreadError, match="cannot write"):
        write_video(tmp_path / name, greys(3), 25)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
def test_a_full_disk_is_an_error_and_leaves_the_old_file(tmp_path, name):
    noise = np.random.default_rng(0).integers(256, size=(20, 64, 64, 3), dtype=np.uint8)
    write_video(tmp_path / name, noise, 25, trailer=b"\0\0\0\x08free")
    old = (tmp_path / name).read_bytes()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(old) // 2, limits[1]))
    try:
        with pytest.raises(LipreadError, match="disk full"):
            write_video(tmp_path / name, noise, 25)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [old]
    assert len(times(tmp_path / name)) == 20
