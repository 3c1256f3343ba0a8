"""Against a stand-in for cv2.VideoCapture's V4L2 backend."""

import itertools
import sys

import cv2
import numpy as np
import pytest

from lipread.common.errors import LipreadError, WrongCallError
from lipread.video import cameras
from lipread.video.sources import is_file, open_source, source_label

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="V4L2 is Linux's")


@pytest.fixture
def devices(monkeypatch, tmp_path):
    """Plugs in a device that delivers some frames, each filled with its own index."""
    counts, opened = {}, []

    class Capture:
        def __init__(self, device, backend):
            assert backend == cv2.CAP_V4L2
            self.device, self.settings, self.released, self._read = device, {}, False, 0
            opened.append(self)

        def isOpened(self):
            return self.device in counts

        def set(self, key, value):
            self.settings[key] = value
            return True

        def get(self, key):
            assert key == cv2.CAP_PROP_POS_MSEC
            return 86_400_000 + 40.0 * self._read  # Milliseconds since boot.

        def grab(self):
            self._read += 1
            return self._read <= counts[self.device]

        def retrieve(self):
            if self._read in plug.torn:
                raise cv2.error("imdecode: the buffer is empty")
            return True, np.full((48, 64, 3), self.device, np.uint8)

        def release(self):
            self.released = True

    def plug(index, name, frames):
        counts[index] = frames
        (tmp_path / f"video{index}").mkdir()
        (tmp_path / f"video{index}" / "name").write_text(f"{name}\n")

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr(cameras, "_V4L2_DEVICES", tmp_path)
    monkeypatch.setitem(sys.modules, "picamera2", None)
    plug.opened, plug.torn = opened, set()
    return plug


@pytest.mark.parametrize("name", [2, "2"])
def test_frames_carry_the_drivers_times(devices, name):
    devices(2, "Webcam", 3)
    with open_source(name) as source:
        times_s = [frame.time_s for frame in itertools.islice(source, 3)]
        assert source.live
    assert times_s == pytest.approx([0, 0.04, 0.08])
    assert devices.opened[0].settings[cv2.CAP_PROP_FRAME_WIDTH] == 640
    assert all(capture.released for capture in devices.opened)


def test_a_torn_frame_is_skipped(devices):
    devices(2, "Webcam", 4)
    devices.torn.add(2)
    assert len(list(cameras.usb_shots(2))) == 3


def test_the_default_is_the_first_camera_that_delivers(devices):
    devices(0, "unicam-image", 0)
    devices(2, "Webcam: metadata", 0)
    devices(10, "bcm2835-codec-decode", 0)
    devices(11, "Webcam", 5)
    with open_source(None) as source:
        assert next(iter(source)).image[0, 0, 0] == 11
    assert [capture.device for capture in devices.opened[:2]] == [2, 11]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (0, "the source is picam"),
        (77, "no camera at /dev/video77"),
        ("/dev/v4l/by-id/gone", "no camera at /dev/v4l/by-id/gone"),
        (None, "no USB camera is plugged in"),
    ],
)
def test_names_the_cause(devices, name, message):
    devices(0, "unicam-image", 0)
    with pytest.raises(LipreadError, match=message), open_source(name):
        pass


@pytest.mark.parametrize(("name", "fps"), [(-1, None), (1.5, None), (0, 0), (0, "fast")])
def test_wrong_calls(devices, name, fps):
    with pytest.raises(WrongCallError), open_source(name, fps=fps):
        pass


def test_what_counts_as_a_file():
    assert all(map(is_file, ["a.mp4", "20240101", "./0", "a:b.mp4"]))
    assert not any(map(is_file, [None, 0, "1", "picam", "/dev/video0", "rtsp://cam/a"]))
    assert source_label("rtsp://a:b@cam/live") == "rtsp://***@cam/live"
