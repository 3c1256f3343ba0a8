import os
import shutil
import socket

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread import LipreadError
from lipread.video import files
from lipread.video.container import is_cut_off
from lipread.video.files import read_frames
from lipread.video.writing import write_video
from lipread_train.measure.variant_kinds import run_ffmpeg
from tests.runtime.clips import clip_of, needs_ffmpeg

NOT_UTF8 = os.fsdecode(b"caf\xe9")


def times(path, **options):
    return [frame.time_s for frame in read_frames(path, **options)]


def greys(count):
    return (np.full((48, 64, 3), 2 * index, np.uint8) for index in range(count))


def refusal(path):
    with pytest.raises(LipreadError) as caught:
        times(path)
    return str(caught.value)


def test_bounds_select_frames_by_time(tmp_path):
    write_video(tmp_path / "a.mp4", greys(50), 25)
    frames = list(read_frames(tmp_path / "a.mp4", start_s=0.99, end_s=1.21))
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(25, 31) / 25)
    assert np.array_equal(frames[0].image, list(read_frames(tmp_path / "a.mp4"))[25].image)


@pytest.mark.parametrize(("fps", "kept"), [(10, 10), (29.97, 29.97), (50, 25), (60, 30), (120, 40)])
def test_fast_video_is_thinned_evenly(tmp_path, fps, kept):
    write_video(tmp_path / "a.mp4", greys(30), fps)
    assert np.diff(times(tmp_path / "a.mp4")) == pytest.approx(1 / kept, rel=0.01)


def test_fps_overrides_the_timestamps():
    assert times(clip_of("one"), fps=10)[:3] == pytest.approx([0, 0.1, 0.2])


@pytest.mark.parametrize(
    "name",
    ["a b.mp4", "é.MP4", "%d.mp4", "%d.png", "-x.mp4", "a:b.mp4", "a.txt", "a", f"{NOT_UTF8}.mp4"],
)
def test_the_name_does_not_matter(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    for number in range(3):
        cv2.imwrite(f"{number}.png", next(greys(1)))
    shutil.copy(clip_of("one"), name)
    assert times(tmp_path.joinpath(name).relative_to(tmp_path)) == times(clip_of("one"))


def test_each_kind_of_non_video_is_named(tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("one two three\n" * 500)
    cv2.imwrite(str(tmp_path / "photo.jpg"), next(greys(1)))
    os.mkfifo(tmp_path / "pipe")
    assert "no such file" in refusal(tmp_path / "missing.mp4")
    assert "empty" in refusal(tmp_path / "empty.mp4")
    assert "not a video" in refusal(tmp_path / "notes.txt")
    assert "still picture" in refusal(tmp_path / "photo.jpg")
    assert "folder" in refusal(tmp_path)
    assert "pipe" in refusal(tmp_path / "pipe")
    assert "cannot open" in refusal(tmp_path / ("long" * 100))
    assert "cannot open" in refusal(tmp_path / "a\0b")


@needs_ffmpeg
@pytest.mark.parametrize(
    ("name", "options"),
    [("a.mp4", ()), ("a.mp4", ("-movflags", "faststart")), ("a.mkv", ()), ("a.avi", ())],
)
def test_a_cut_off_file_is_not_taken_for_a_short_one(tmp_path, name, options):
    path = run_ffmpeg("-i", str(clip_of("one")), "-c", "copy", *options, output=tmp_path / name)
    assert len(times(path)) > 30
    os.truncate(path, path.stat().st_size * 2 // 3)
    assert "cut off" in refusal(path)


def test_a_trailer_as_phones_append_it_is_no_damage(tmp_path):
    (tmp_path / "a.mp4").write_bytes(clip_of("one").read_bytes() + b"Samsung_Capture_Info SEFT")
    assert times(tmp_path / "a.mp4") == times(clip_of("one"))


@pytest.mark.parametrize("name", ["list.mp4", "list.m3u8", "list.ffconcat"])
@pytest.mark.parametrize("tag", [b"", b"ID3\x03\x00\x00\x00\x00\x00\x0a" + bytes(10)])
def test_a_playlist_opens_neither_files_nor_the_network(tmp_path, name, tag):
    shutil.copy(clip_of("one"), tmp_path / "private.mp4")
    hls = "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{}\n#EXT-X-ENDLIST\n"
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        for playlist in (hls, "ffconcat version 1.0\nfile {}\n"):
            for target in ("private.mp4", url):
                (tmp_path / name).write_bytes(tag + playlist.format(target).encode())
                assert "not a video" in refusal(tmp_path / name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_picture_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_PIXELS", 100_000)
    assert "360x288 is past the limit" in refusal(clip_of("one"))


@given(st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), min_size=1, max_size=20))
def test_damaged_bytes_give_rising_times_or_one_line(tmp_path_factory, damage):
    content = bytearray(clip_of("one", mouth=True).read_bytes())
    for place, value in damage:
        content[int(place * len(content))] = value
    path = tmp_path_factory.getbasetemp() / "damaged.mp4"
    path.write_bytes(content)
    try:
        assert (np.diff(times(path)) > 0).all()
    except LipreadError as error:
        assert "\n" not in str(error)


@given(
    st.sampled_from([b"\0\0\0\x10ftyp", b"RIFF", b"\x1a\x45\xdf\xa3\x18\x53\x80\x67"]), st.binary()
)
def test_any_header_can_be_judged(tmp_path_factory, magic, rest):
    path = tmp_path_factory.getbasetemp() / "header"
    path.write_bytes(magic + rest)
    assert is_cut_off(path) in (True, False)


def test_the_published_mpg_files_are_read_whole(data):
    for path in (data / "originals" / "grid").rglob("*.mpg"):
        assert times(path) == pytest.approx(np.arange(75) / 25)
