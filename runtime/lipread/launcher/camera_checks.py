"""Watch a source for a few seconds, and judge what it shows."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from lipread.common.errors import LipreadError, WrongCallError
from lipread.face.mouths import Mouth, MouthFinder
from lipread.face.mtcnn import MIN_FACE_PX
from lipread.face.seen import STRANGER, SeenFace, is_undecided
from lipread.face.troubles import Trouble, frame_rate
from lipread.launcher.finding import Finding, Status
from lipread.video.capture import NoSignal
from lipread.video.frames import LEAST_FPS, Frame
from lipread.video.sources import SourceName, open_source, source_label

_WATCH_S, _WATCH_SEVERAL_S = 4.0, 8.0
"""It takes longer to see that one of several faces never moves."""
_GOOD_FPS = 14.5
"""Just under 15, which cameras round their rates to."""
_GOOD_FACE_PX = 1.3 * MIN_FACE_PX
"""Leaves room to lean back."""
_WIDTH_IN_SQUARE = 0.75
_DARK, _BURNT_OUT = 40, 250
_WITHOUT = {Trouble.FLICKER: "steady light", Trouble.BLUR: "sharp", Trouble.COVERED: "no"}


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
    yield from _check_faces(sample)
    yield _check_face(sample)
    yield _check_light(sample)
    yield from _check_troubles(sample)


def _watch(name: SourceName, finder: MouthFinder, fps: float | None) -> Sample:
    sample = Sample()
    finder.look_around()
    with open_source(name, fps=fps) as source:
        for event in source.events():
            if isinstance(event, NoSignal):
                raise LipreadError(f"{event.reason}; check its cable and the power supply")
            sample.add(event, finder.find(event))
            several = len(sample.mouths[-1].faces) > 1
            if (
                event.time_s >= (_WATCH_SEVERAL_S if several else _WATCH_S)
                and len(sample.mouths) > 1
            ):
                break
        sample.dropped = source.dropped
    if len(sample.mouths) < 2:
        raise LipreadError("the video is too short to judge; give it a second or more")
    return sample


def _check_rate(sample: Sample) -> Finding:
    # Repeats are left out only once they have been seen, so the second half counts.
    fps = frame_rate([mouth.time_s for mouth in sample.mouths[len(sample.mouths) // 2 - 1 :]])
    detail = f"{fps:.0f} fps"
    fix = Trouble.SLOW.cure
    if sample.dropped:
        detail += f", and {sample.dropped} frames dropped"
        fix = "close busy programs, lower a stream's resolution, and check cooling and power"
    elif fps >= _GOOD_FPS:
        return Finding("frame rate", "ok", detail)
    return Finding("frame rate", "fail" if fps < LEAST_FPS else "warn", detail, fix)


def _check_faces(sample: Sample) -> Iterator[Finding]:
    if not (faces := next((mouth.faces for mouth in sample.mouths[::-1] if mouth.faces), ())):
        return
    detail = "; ".join(_describe(face, sample.size_wh[::-1]) for face in faces)
    followed = next((face for face in faces if face.followed), None)
    choose = "tap the user's face on the web page, or give --region with the numbers after 'at'"
    if not followed:
        yield Finding("faces", "warn", detail, f"none is followed; {choose}")
    elif followed.stranger:
        yield Finding("faces", "warn", detail, STRANGER)
    elif is_undecided(faces):
        yield Finding("faces", "warn", detail, f"if the wrong one is followed, {choose}")
    else:
        yield Finding("faces", "ok", detail)


def _describe(face: SeenFace, shape: tuple[int, ...]) -> str:
    notes = {
        "followed": face.followed,
        "never moves": not face.alive,
        "not the owner": face.stranger,
    }
    noted = ", ".join(note for note, holds in notes.items() if holds)
    return f"{face.id} at {face.box(shape)}" + (f" ({noted})" if noted else "")


def _check_troubles(sample: Sample) -> Iterator[Finding]:
    seen = any(mouth.crop is not None for mouth in sample.mouths)
    for trouble, otherwise in _WITHOUT.items():
        if trouble in sample.mouths[-1].troubles:
            status: Status = "fail" if trouble is Trouble.COVERED else "warn"
            yield Finding(trouble.kind, status, trouble.problem, trouble.cure)
        elif seen or trouble is Trouble.FLICKER:
            yield Finding(trouble.kind, "ok", otherwise)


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
