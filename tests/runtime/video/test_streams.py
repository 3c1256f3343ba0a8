"""Against real streams that ffmpeg serves on loopback."""

import contextlib
import http.server
import itertools
import subprocess
import threading

import cv2
import numpy as np
import pytest

from lipread.common.errors import LipreadError
from lipread.video.frames import Frame
from lipread.video.sources import open_source
from lipread.video.streams import Stream
from tests.runtime.conversation.support import free_port, program


@contextlib.contextmanager
def serving(url, output, pace=""):
    pattern = f"-v quiet -nostdin {pace} -f lavfi -i testsrc=size=160x120:rate=10"
    with subprocess.Popen([program("ffmpeg"), *f"{pattern} {output} -listen 1 {url}".split()]) as p:
        try:
            yield
        finally:
            p.kill()


@pytest.mark.parametrize(
    "container", ["mpegts", "mp4 -g 10 -movflags frag_keyframe+empty_moov", "matroska"]
)
def test_a_stream_keeps_its_own_time_and_is_rejoined_after_it_ends(container):
    url = f"http://127.0.0.1:{free_port()}/live"
    four_seconds = f"-t 4 -c:v libx264 -preset ultrafast -f {container}"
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


@contextlib.contextmanager
def answering(body, headers):
    """The URL of a server that gives every request this answer."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            with contextlib.suppress(ConnectionError):
                self.wfile.write(body)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}/video"
        running.shutdown()


def recording(folder, options):
    pattern = "-v quiet -f lavfi -i testsrc=size=160x120:rate=25 -t 16 -preset ultrafast -g 25"
    subprocess.run([program("ffmpeg"), *f"{pattern} {options}".split(), folder / "a"], check=True)
    return (folder / "a").read_bytes()


@pytest.mark.parametrize("options", ["-f matroska", "-f mp4 -movflags frag_keyframe+empty_moov"])
def test_a_recording_at_a_url_is_read_once(tmp_path, options):
    body = recording(tmp_path, options)
    with answering(body, {"Content-Length": len(body)}) as url, open_source(url) as source:
        assert len(list(source)) == 400
        assert not source.live


@pytest.mark.parametrize("options", ["-f matroska", "-f mp4 -movflags faststart"])
@pytest.mark.parametrize("stated_share", [1, 0.5], ids=["in transit", "on the server"])
def test_a_recording_that_is_cut_off_is_an_error_after_its_frames(tmp_path, options, stated_share):
    body, frames = recording(tmp_path, options), []
    with (
        answering(body[: len(body) // 2], {"Content-Length": int(len(body) * stated_share)}) as url,
        open_source(url, wait=True) as source,
        pytest.raises(LipreadError, match=r"cut off at \d.\d s of 16.0 s"),
    ):
        frames.extend(source)
    assert 150 < len(frames) < 250


def test_a_camera_that_states_a_length_in_frames_but_none_in_bytes_is_live(tmp_path):
    body = recording(tmp_path, "-t 2 -f mp4 -movflags frag_keyframe+empty_moov")
    with answering(body, {}) as url, open_source(url) as source:
        assert len(list(itertools.islice(source, 60))) == 60
        assert source.live


def test_one_cut_off_jpeg_does_not_end_a_stream():
    jpeg = cv2.imencode(".jpg", np.zeros((48, 64, 3), np.uint8))[1].tobytes()
    part = b"--f\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n"
    body = b"".join(part % (len(each), each) for each in [jpeg] * 10 + [jpeg[:90]] + [jpeg] * 10)
    with answering(body, {"Content-Type": "multipart/x-mixed-replace; boundary=f"}) as url:
        assert len(list(Stream(url).shots())) == 20


def test_a_stream_that_is_not_there():
    url = f"http://anna:hunter2@127.0.0.1:{free_port()}/live"
    with pytest.raises(LipreadError, match="cannot open the stream") as caught, open_source(url):
        pass
    assert "hunter2" not in str(caught.value)
