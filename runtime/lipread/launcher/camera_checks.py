"""Watch a source for a few seconds, and judge what it shows."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from lipread.common.errors import LipreadError, WrongCallError
from lipread.face.mouths import Mouth, MouthFinder
from lipread.face.mtcnn import MIN_FACE_PX
from lipread.launcher.finding import Finding
from lipread.video.capture import NoSignal
from lipread.video.frames import Frame
from lipread.video.sources import SourceName, open_source, source_label

_WATCH_S = 4.0
_LEAST_FPS, _GOOD_FPS = 9.5, 14.5
"""Just under 10 and 15, which cameras round their rates to."""
_GOOD_FACE_PX = 1.3 * MIN_FACE_PX
"""Leaves room to lean back."""
_WIDTH_IN_SQUARE = 0.75
_DARK, _BURNT_OUT = 40, 250


@dataclass
class Sample:
    size_wh: tuple[int, int] = (0, 0)
    dropped: int = 0
    mouths: list[Mouth] = field(default_factory=list)
    brightness: list[float] = field(default_factory=list)
    burnt_share: list[float] = field(default_factory=list)

    def add(self, frame: Frame, mouth: Mouth) -> None:
        self.size_wh = frame.image.shape[1], frame.image.shape[0]
        self.mouths.append(mouth)
        pixels = frame.image[::8, ::8] if mouth.crop is None else mouth.crop
        self.brightness.append(float(pixels.mean()))
        self.burnt_share.append(float((pixels >= _BURNT_OUT).mean()))


def check_camera(name: SourceName, finder: MouthFinder, fps: float | None) -> Iterator[Finding]:
    label = source_label(name)
    try:
        sample = _watch(name, finder, fps)
    except WrongCallError:
        raise
    except LipreadError as error:
        detail = f"no video from {label}, so frame rate, face size and light are not checked"
        yield Finding("camera", "fail", detail, str(error))
        return
    yield Finding("camera", "ok", f"{label}, {sample.size_wh[0]}x{sample.size_wh[1]}")
    yield _check_rate(sample)
    yield _check_face(sample)
    yield _check_light(sample)


def _watch(name: SourceName, finder: MouthFinder, fps: float | None) -> Sample:
    sample = Sample()
    with open_source(name, fps=fps) as source:
        for event in source.events():
            if isinstance(event, NoSignal):
                raise LipreadError(f"{event.reason}; check its cable and the power supply")
            sample.add(event, finder.find(event))
            if event.time_s >= _WATCH_S and len(sample.mouths) > 1:
                break
        sample.dropped = source.dropped
    if len(sample.mouths) < 2:
        raise LipreadError("the video is too short to judge; give it a second or more")
    return sample


def _check_rate(sample: Sample) -> Finding:
    fps = (len(sample.mouths) - 1) / (sample.mouths[-1].time_s - sample.mouths[0].time_s)
    detail = f"{fps:.0f} fps"
    fix = "add light, since cameras slow down in the dark, or use a faster camera"
    if sample.dropped:
        detail += f", and {sample.dropped} frames dropped"
        fix = "close busy programs, lower a stream's resolution, and check cooling and power"
    elif fps >= _GOOD_FPS:
        return Finding("frame rate", "ok", detail)
    return Finding("frame rate", "fail" if fps < _LEAST_FPS else "warn", detail, fix)


def _check_face(sample: Sample) -> Finding:
    seen = [mouth for mouth in sample.mouths if mouth.crop is not None]
    if len(seen) < len(sample.mouths) / 2:
        fix = (
            f"face the camera, near enough to be {MIN_FACE_PX} px wide or more, with nothing over "
            "the mouth. If the video shows only a mouth, use --mouth"
        )
        return Finding("face size", "fail", "no steady face" if seen else "no face", fix)
    if not (sizes_px := [abs(mouth.face.window.across) for mouth in seen if mouth.face]):
        return Finding("face size", "ok", "not needed with --mouth")
    size_px = _WIDTH_IN_SQUARE * float(np.median(sizes_px))
    if size_px < _GOOD_FACE_PX:
        fix = f"move the camera closer, until the face is {_GOOD_FACE_PX:.0f} px wide or more"
        return Finding("face size", "warn", f"{size_px:.0f} px wide", fix)
    return Finding("face size", "ok", f"{size_px:.0f} px wide")


def _check_light(sample: Sample) -> Finding:
    # The median looks past the first frames, in which a camera is still finding its exposure.
    brightness = float(np.median(sample.brightness))
    detail = f"brightness {brightness:.0f} of 255"
    if brightness < _DARK:
        fix = "put a lamp in front of the face, and keep windows out of the picture"
        return Finding("light", "warn", f"too dark: {detail}", fix)
    if np.median(sample.burnt_share) > 0.25:
        fix = "turn the lamp away, or move out of the sun"
        return Finding("light", "warn", f"too bright: {detail}", fix)
    return Finding("light", "ok", detail)
