"""Connect to a stream's URL."""

import cv2

from lipread.common.errors import LipreadError
from lipread.video.cameras import Shots, captured_shots

_TIMEOUTS = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 15_000, cv2.CAP_PROP_READ_TIMEOUT_MSEC, 5_000]
_MOTION_JPEG = cv2.VideoWriter.fourcc(*"MJPG")
_LENGTH_SLACK_S, _LENGTH_SLACK = 0.3, 0.02
"""Some containers state only their longest track's length, and sound may outlast the picture."""


class Stream:
    def __init__(self, url: str) -> None:
        self._url = url
        self.is_recording = False
        """Once connected: whether the URL is a video of fixed length, and no camera."""

    def shots(self) -> Shots:
        from lipread.video.served import is_served_whole  # Only a URL is worth urllib's import.

        self.is_recording = False
        capture = cv2.VideoCapture(self._url, cv2.CAP_FFMPEG, _TIMEOUTS)
        try:
            if not capture.isOpened():
                raise LipreadError("cannot open the stream; check its address and password")
            capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
            count, fps = capture.get(cv2.CAP_PROP_FRAME_COUNT), capture.get(cv2.CAP_PROP_FPS)
            # Live streams state a length too: that of their first fragment, or one made up.
            whole = count > 1 and is_served_whole(self._url)
            self.is_recording = whole is not False
            # Motion JPEG over HTTP has no clock, and FFmpeg makes one up at 25 fps.
            stamped = count > 1 or capture.get(cv2.CAP_PROP_FOURCC) != _MOTION_JPEG
            delivered, reached_s = 0, 0.0
            for shot in captured_shots(
                capture, stamped=stamped, if_none="the stream has no video; send H.264 or MJPEG"
            ):
                delivered, reached_s = delivered + 1, max(reached_s, shot.stamp_s or 0.0)
                # A server that was too busy to answer leaves it to the container, until it lies.
                self.is_recording &= whole or delivered <= count + fps
                yield shot
        finally:
            capture.release()
        if whole is None:
            self.is_recording = is_served_whole(self._url) is not False
        if self.is_recording:
            _check_length(max(reached_s, delivered / fps), count / fps)


def _check_length(reached_s: float, stated_s: float) -> None:
    if reached_s < stated_s * (1 - _LENGTH_SLACK) - _LENGTH_SLACK_S:
        raise LipreadError(
            f"the video is cut off at {reached_s:.1f} s of {stated_s:.1f} s; "
            "check the connection, or copy or record it again"
        )
