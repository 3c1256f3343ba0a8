"""Against real streams that ffmpeg serves on loopback."""

import contextlib
import functools
import http.server
import itertools
import subprocess
import threading

import numpy as np
import pytest

from lipread.common.errors import LipreadError
from lipread.video.frames import Frame
from lipread.video.sources import open_source
from lipread.video.writing import write_video
from tests.runtime.conversation.support import free_port, program


@contextlib.contextmanager
def serving(url, output, pace=""):
    pattern = f"-v quiet -nostdin {pace} -f lavfi -i testsrc=size=160x120:rate=10"
    with subprocess.Popen([program("ffmpeg"), *f"{pattern} {output} -listen 1 {url}".split()]) as p:
        try:
            yield
        finally:
            p.kill()


def test_a_stream_keeps_its_own_time_and_is_rejoined_after_it_ends():
    url = f"http://127.0.0.1:{free_port()}/live"
    four_seconds = "-t 4 -c:v libx264 -preset ultrafast -f mpegts"
    with open_source(url, wait=True) as source:
        with serving(url, four_seconds):
            first = list(itertools.islice(source, 40))
        assert not isinstance(next(source.events()), Frame)
        with serving(url, four_seconds):
            again = next(iter(source))
        assert source.live
    assert [frame.time_s for frame in first[:35]] == pytest.approx(np.arange(35) / 10)
    assert first[0].image.shape == (120, 160, 3)
    assert again.time_s > first[-1].time_s


def test_motion_jpeg_is_timed_by_arrival_and_not_at_25_fps():
    url = f"http://127.0.0.1:{free_port()}/live"
    with serving(url, "-f mpjpeg", pace="-re"), open_source(url, wait=True) as source:
        frames = list(itertools.islice(source, 15))
    assert np.median(np.diff([frame.time_s for frame in frames])) > 0.06


def test_a_recording_at_a_url_is_read_once(tmp_path):
    write_video(tmp_path / "clip.mkv", np.zeros((400, 32, 32, 3), np.uint8), 25)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with open_source(f"http://127.0.0.1:{server.server_port}/clip.mkv") as source:
            assert len(list(source)) == 400
            assert not source.live
        server.shutdown()


def test_a_stream_that_is_not_there():
    url = f"http://anna:hunter2@127.0.0.1:{free_port()}/live"
    with pytest.raises(LipreadError, match="cannot open the stream") as caught, open_source(url):
        pass
    assert "hunter2" not in str(caught.value)
