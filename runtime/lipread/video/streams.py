"""Connect to a stream's URL."""

import cv2

from lipread.common.errors import LipreadError
from lipread.video.cameras import Shots, captured_shots

_TIMEOUTS = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 15_000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, 5_000]
_MOTION_JPEG = cv2.VideoWriter.fourcc(*"MJPG")


class Stream:
    def __init__(self, url: str) -> None:
        self._url = url
        self.is_recording = False
        """Once connected: whether the URL is a video of fixed length, and no camera."""

    def shots(self) -> Shots:
        capture = cv2.VideoCapture(self._url, cv2.CAP_FFMPEG, _TIMEOUTS)
        try:
            if not capture.isOpened():
                raise LipreadError("cannot open the stream; check its address and password")
            capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
            self.is_recording = capture.get(cv2.CAP_PROP_FRAME_COUNT) > 1
            # Motion JPEG over HTTP has no clock, and FFmpeg makes one up at 25 fps.
            stamped = self.is_recording or capture.get(cv2.CAP_PROP_FOURCC) != _MOTION_JPEG
            yield from captured_shots(
                capture, stamped=stamped, if_none="the stream has no video; send H.264 or MJPEG"
            )
        finally:
            capture.release()
