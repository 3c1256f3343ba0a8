"""Connect to a Raspberry Pi's ribbon camera, through picamera2."""

import os
from typing import Any

from lipread.common.errors import LipreadError
from lipread.video.cameras import FPS, SIZE_WH, Shot, Shots

_FRAME_TIMEOUT_S = 3.0
# Left alone, libcamera picks a sensor's 640x480 mode, which on this one shows only the middle.
_WHOLE_VIEW_MODES = {"imx219": (1640, 1232)}
_CONTINUOUS_FOCUS = 2  # libcamera.controls.AfModeEnum.Continuous


def picam_shots() -> Shots:
    camera = _open()
    try:
        try:
            camera.configure(_configuration(camera))
            camera.start()
            shot = _next_shot(camera)
        except (RuntimeError, OSError) as error:
            raise LipreadError(f"the ribbon camera does not start: {error}") from error
        if not shot:
            raise LipreadError("the ribbon camera delivers no frames; reseat its cable")
        while shot:
            yield shot
            shot = _next_shot(camera)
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
        controls["AfMode"] = _CONTINUOUS_FOCUS
    mode_wh = _WHOLE_VIEW_MODES.get(camera.camera_properties["Model"])
    return camera.create_video_configuration(
        main={"size": SIZE_WH, "format": "RGB888"},  # This name gives bytes in B, G, R order.
        sensor={"output_size": mode_wh} if mode_wh else {},
        controls=controls,
    )


def _next_shot(camera: Any) -> Shot | None:
    try:
        job = camera.capture_arrays(["main"], wait=False)
        (image,), metadata = camera.wait(job, timeout=_FRAME_TIMEOUT_S)
    except TimeoutError:
        camera.cancel_all_and_flush()  # Closing would otherwise queue behind the stuck job.
        return None
    return Shot(image, metadata["SensorTimestamp"] / 1e9)
