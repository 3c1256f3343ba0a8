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
MODES = {
    "ov5647": [
        ((640, 480), 10, 58.92, (16, 0, 2560, 1920)),
        ((1296, 972), 10, 43.25, (0, 0, 2592, 1944)),
        ((1920, 1080), 10, 30.62, (348, 434, 1928, 1080)),
        ((2592, 1944), 10, 15.63, (0, 0, 2592, 1944)),
    ],
    "imx219": [
        ((640, 480), 10, 206.65, (1000, 752, 1280, 960)),
        ((1640, 1232), 8, 83.7, (0, 0, 3280, 2464)),
        ((1640, 1232), 10, 41.85, (0, 0, 3280, 2464)),
        ((3280, 2464), 10, 21.19, (0, 0, 3280, 2464)),
    ],
    "imx708": [
        ((1536, 864), 10, 120.13, (768, 432, 3072, 1728)),
        ((2304, 1296), 10, 56.03, (0, 0, 4608, 2592)),
        ((4608, 2592), 10, 14.35, (0, 0, 4608, 2592)),
    ],
    "imx477": [
        ((1332, 990), 10, 120.05, (696, 528, 2664, 1980)),
        ((2028, 1080), 12, 50.03, (0, 440, 4056, 2160)),
        ((2028, 1520), 12, 40.01, (0, 0, 4056, 3040)),
        ((4056, 3040), 12, 10.0, (0, 0, 4056, 3040)),
    ],
    "imx296": [((1456, 1088), 10, 60.38, (0, 0, 1456, 1088))],
    "imx500": [
        ((2028, 1520), 10, 30.02, (0, 0, 4056, 3040)),
        ((4056, 3040), 10, 10.0, (0, 0, 4056, 3040)),
    ],
}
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
                names = ["AeFlickerMode", "AeFlickerPeriod"]
                if infos[camera_num] is AUTOFOCUS:
                    names += ["AfMode", "AfTrigger", "AfMetering", "AfWindows"]
                self.camera_controls |= dict.fromkeys(names)
                self.sensor_modes = [
                    dict(zip(("size", "bit_depth", "fps", "crop_limits"), mode, strict=True))
                    for mode in MODES[infos[camera_num]["Model"][:6]]
                ]
                self.asked = []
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

            def set_controls(self, controls):
                assert controls.keys() <= self.camera_controls.keys()
                self.asked.append(controls)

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
                    metadata["ScalerCrop"] = (0, 0, 4608, 2592)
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


def test_delivers_bgr_at_30_fps_against_flicker(attach):
    opened = attach(USB, RIBBON)
    with open_source("picam") as source:
        frames = list(itertools.islice(source, 3))
    assert frames[0].image.shape == (480, 640, 3)
    assert tuple(frames[0].image[0, 0]) == (0, 0, 255)
    assert frames[2].time_s == pytest.approx(2 / 30, abs=1e-4)
    assert opened[0].camera_properties is RIBBON
    assert frames[0].lens is None
    assert opened[0].config["controls"]["AeFlickerPeriod"] == 10_000


@pytest.mark.parametrize(
    ("model", "mode_wh", "bits", "picture_wh"),
    [
        ("ov5647", (1296, 972), 10, (640, 480)),
        ("imx219", (1640, 1232), 10, (640, 480)),
        ("imx708_noir", (2304, 1296), 10, (864, 480)),
        ("imx708_wide_noir", (2304, 1296), 10, (1280, 720)),
        ("imx477", (2028, 1520), 12, (640, 480)),
        ("imx296", (1456, 1088), 10, (640, 480)),
        ("imx500", (2028, 1520), 10, (640, 480)),
    ],
)
def test_each_official_camera_shows_its_whole_sensor(attach, model, mode_wh, bits, picture_wh):
    opened = attach(RIBBON | {"Model": model})
    assert next(picam.picam_shots()).image.shape[1::-1] == picture_wh
    assert opened[0].config["sensor"] == {"output_size": mode_wh, "bit_depth": bits}


def test_focuses_only_when_asked_and_closes_when_the_cable_comes_loose(attach):
    opened = attach(AUTOFOCUS, frames=5)
    shots = picam.picam_shots()
    next(shots).lens.focus_on(432 + 20j, 80)
    assert len(list(shots)) == 4
    assert opened[0].config["controls"]["AfMode"] == 1
    on_the_room, on_the_face = opened[0].asked
    assert on_the_room == {"AfTrigger": 0}
    assert on_the_face == {"AfMetering": 1, "AfWindows": [(2090, 0, 426, 324)], "AfTrigger": 0}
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
