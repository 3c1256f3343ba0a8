"""Connect to a Raspberry Pi's ribbon camera, through picamera2."""

import math
import os
from collections import deque
from typing import Any

import numpy as np

from lipread.common.errors import LipreadError
from lipread.video.cameras import FPS, SIZE_WH, Shot, Shots

_FRAME_TIMEOUT_S = 3.0
_NEARLY_WHOLE = 0.97
_WIDE_LENS_GAIN = 1.5
"""A face is that much smaller through a wide lens, so the picture is made that much larger."""
_FLICKER_PERIOD_US = 10_000
"""That of 50 Hz mains. The bands of 60 Hz stand still at 30 fps, where they do no harm."""
# From libcamera.controls. It has no automatic flicker mode on the Pi.
_FLICKER_MANUAL = _FOCUS_WHEN_ASKED = _METER_WINDOWS = 1
_START_FOCUSING = 0


class _Lens:
    """Continuous focus hunts whenever the lips move, so this one moves only when asked."""

    def __init__(self) -> None:
        self._wanted: deque[tuple[complex, float]] = deque(maxlen=1)

    def focus_on(self, centre: complex, width_px: float) -> None:
        self._wanted.append((centre, width_px))

    def obey(self, camera: Any, metadata: dict[str, Any], size_wh: tuple[int, int]) -> None:
        """On the capture thread. Windows are given in the sensor's own pixels."""
        if not self._wanted:
            return
        centre, width_px = self._wanted.pop()
        corners = np.array([centre.real, centre.imag]) + np.array([[-0.5], [0.5]]) * width_px
        view = metadata["ScalerCrop"]
        first, last = view[:2] + np.clip(corners / size_wh, 0, 1) * view[2:]
        window = tuple(int(value) for value in (*first, *(last - first)))
        camera.set_controls(
            {"AfMetering": _METER_WINDOWS, "AfWindows": [window], "AfTrigger": _START_FOCUSING}
        )


def picam_shots() -> Shots:
    camera = _open()
    try:
        try:
            camera.configure(_configuration(camera))
            camera.start()
            lens = _Lens() if "AfMode" in camera.camera_controls else None
            if lens:  # On the room first, or no face could be found to focus on.
                camera.set_controls({"AfTrigger": _START_FOCUSING})
            shot = _next_shot(camera, lens)
        except (RuntimeError, OSError) as error:
            raise LipreadError(f"the ribbon camera does not start: {error}") from error
        if not shot:
            raise LipreadError("the ribbon camera delivers no frames; reseat its cable")
        while shot:
            yield shot
            shot = _next_shot(camera, lens)
    finally:
        camera.close()


def import_picamera2() -> Any:
    """The Picamera2 class."""
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    try:
        from picamera2 import Picamera2
    except ModuleNotFoundError as error:
        raise LipreadError(
            f"a ribbon camera needs {error.name}; on a Pi, run scripts/install-pi.sh"
        ) from error
    except (ImportError, ValueError) as error:  # ValueError: "numpy.dtype size changed".
        raise LipreadError(
            "picamera2 does not import, most likely because pip replaced the system's numpy; "
            "run scripts/install-pi.sh again"
        ) from error
    return Picamera2


def _open() -> Any:
    picamera2 = import_picamera2()
    # libcamera lists USB cameras too.
    cameras = picamera2.global_camera_info()
    ribbons = [number for number, camera in enumerate(cameras) if "/usb" not in camera["Id"]]
    if not ribbons:
        raise LipreadError("no ribbon camera is detected; switch off, and reseat its cable")
    try:
        return picamera2(ribbons[0])
    except (RuntimeError, IndexError) as error:
        raise LipreadError(
            "the ribbon camera is in use; close other programs that use it, "
            "the lipread service included (`sudo systemctl stop lipread`)"
        ) from error


def _configuration(camera: Any) -> Any:
    frame_us = 1_000_000 // FPS
    controls: dict[str, Any] = {"FrameDurationLimits": (frame_us, frame_us)}
    if "AfMode" in camera.camera_controls:
        controls["AfMode"] = _FOCUS_WHEN_ASKED
    if "AeFlickerMode" in camera.camera_controls:
        controls |= {"AeFlickerMode": _FLICKER_MANUAL, "AeFlickerPeriod": _FLICKER_PERIOD_US}
    mode = _whole_view_mode(camera.sensor_modes)
    is_wide = "_wide" in camera.camera_properties["Model"]
    height = round(SIZE_WH[1] * (_WIDE_LENS_GAIN if is_wide else 1))
    # A picture of another shape than the sensor's would be cut from its middle.
    width = 16 * math.ceil(height * mode["size"][0] / mode["size"][1] / 16 - 0.2)
    return camera.create_video_configuration(
        main={"size": (width, height), "format": "RGB888"},  # This name gives B, G, R bytes.
        sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
        controls=controls,
    )


def _whole_view_mode(modes: list[dict[str, Any]]) -> dict[str, Any]:
    """Left alone, picamera2 picks the mode nearest in size, which shows only a sensor's middle."""

    def view(mode: dict[str, Any]) -> int:
        return math.prod(mode["crop_limits"][2:])

    needed_fps = min(FPS - 0.5, max(mode["fps"] for mode in modes))
    fast = [mode for mode in modes if mode["fps"] >= needed_fps]
    whole = [mode for mode in fast if view(mode) >= _NEARLY_WHOLE * max(map(view, fast))]
    # The smallest takes the least bandwidth. But 640x480 has no detail to spare.
    return min(whole, key=lambda m: (m["size"][1] <= SIZE_WH[1], m["size"], -m["bit_depth"]))


def _next_shot(camera: Any, lens: _Lens | None) -> Shot | None:
    try:
        job = camera.capture_arrays(["main"], wait=False)
        (image,), metadata = camera.wait(job, timeout=_FRAME_TIMEOUT_S)
    except TimeoutError:
        camera.cancel_all_and_flush()  # Closing would otherwise queue behind the stuck job.
        return None
    if lens:
        lens.obey(camera, metadata, (image.shape[1], image.shape[0]))
    return Shot(image, metadata["SensorTimestamp"] / 1e9, lens)
