"""Against a stand-in with picamera2's signatures, byte order, units and order of calls."""

import itertools
import sys
import types
from concurrent.futures import Future

import numpy as np
import pytest

from lipread.common.errors import LipreadError
from lipread.video import picam
from lipread.video.sources import open_source

RIBBON = {"Id": "/base/soc/i2c0mux/i2c@1/imx219@10", "Model": "imx219"}
AUTOFOCUS = {"Id": "/base/axi/pcie@120000/rp1/i2c@88000/imx708@1a", "Model": "imx708"}
USB = {"Id": "/base/scb/pcie@7d500000/pci@0,0/usb@0,0-1.3:1.0-046d:0825", "Model": "Webcam"}
RED_IN = {"RGB888": (0, 0, 255), "BGR888": (255, 0, 0), "XBGR8888": (255, 0, 0, 255)}


@pytest.fixture
def attach(monkeypatch):
    monkeypatch.setattr(picam, "_FRAME_TIMEOUT_S", 0.01)

    def attach(*infos, frames=3, busy=False):
        opened = []

        class Picamera2:
            @staticmethod
            def global_camera_info():
                return list(infos)

            def __init__(self, camera_num=0):
                if busy:
                    raise RuntimeError("Camera __init__ sequence did not complete.")
                self.camera_properties = infos[camera_num]
                self.camera_controls = {"FrameDurationLimits": (1, 10**7, None)}
                if infos[camera_num] is AUTOFOCUS:
                    self.camera_controls["AfMode"] = (0, 2, 0)
                self.started = self.closed = self.stuck = False
                self.count = 0
                opened.append(self)

            def create_video_configuration(self, main, controls, sensor):
                return {"main": main, "controls": controls, "sensor": sensor}

            def configure(self, config):
                assert not self.started
                assert config["controls"].keys() <= self.camera_controls.keys()
                assert config["sensor"].keys() <= {"bit_depth", "output_size"}
                self.config = config

            def start(self):
                self.started = True

            def capture_arrays(self, names, wait=None):
                assert self.started and names == ["main"] and wait is False
                job = Future()
                self.count += 1
                self.stuck = self.count > frames
                if not self.stuck:
                    width, height = self.config["main"]["size"]
                    red = np.uint8(RED_IN[self.config["main"]["format"]])
                    frame_ns = self.config["controls"]["FrameDurationLimits"][0] * 1000
                    metadata = {"SensorTimestamp": 10**12 + self.count * frame_ns}
                    job.set_result(([np.tile(red, (height, width, 1))], metadata))
                return job

            def wait(self, job, timeout=None):
                return job.result(timeout)

            def cancel_all_and_flush(self):
                self.stuck = False

            def close(self):
                assert not self.stuck, "the real one would hang"
                self.closed = True

        monkeypatch.setitem(sys.modules, "picamera2", types.SimpleNamespace(Picamera2=Picamera2))
        return opened

    return attach


def test_delivers_bgr_at_30_fps_with_the_whole_view(attach):
    opened = attach(USB, RIBBON)
    with open_source("picam") as source:
        frames = list(itertools.islice(source, 3))
    assert frames[0].image.shape == (480, 640, 3)
    assert tuple(frames[0].image[0, 0]) == (0, 0, 255)
    assert frames[2].time_s == pytest.approx(2 / 30, abs=1e-4)
    assert opened[0].camera_properties is RIBBON
    assert opened[0].config["sensor"] == {"output_size": (1640, 1232)}


def test_focuses_where_it_can_and_closes_when_the_cable_comes_loose(attach):
    opened = attach(AUTOFOCUS, frames=2)
    assert len(list(picam.picam_shots())) == 2
    assert opened[0].config["controls"]["AfMode"] == 2
    assert opened[0].closed


@pytest.mark.parametrize(
    ("cameras", "options", "message"),
    [
        ([USB], {}, "no ribbon camera"),
        ([RIBBON], {"busy": True}, "in use"),
        ([RIBBON], {"frames": 0}, "delivers no frames"),
    ],
)
def test_names_the_cause(attach, cameras, options, message):
    opened = attach(*cameras, **options)
    with pytest.raises(LipreadError, match=message):
        next(picam.picam_shots())
    assert all(camera.closed for camera in opened)


def test_names_a_numpy_that_breaks_the_import(monkeypatch, tmp_path):
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "picamera2", raising=False)
    with pytest.raises(LipreadError, match="numpy"):
        next(picam.picam_shots())
