"""Treat a video file as one utterance."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path

from lipread.common.errors import LipreadError, WrongCallError
from lipread.face.mouths import Mouth
from lipread.face.mtcnn import MIN_FACE_PX
from lipread.segment.trimming import mouth_moves, speech_bounds_s
from lipread.segment.utterance import CONTEXT_S, MAX_UTTERANCE_S, Utterance
from lipread.video.files import read_frames
from lipread.video.frames import Frame

MAX_CLIP_S = 120.0
_LEAST_SEEN_SHARE = 0.5


class ClipError(LipreadError):
    """The advice names options of `lipread read`. Other callers add their own to the `cause`."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(cause, advice)
        self.cause = cause

    def __str__(self) -> str:
        return "; ".join(self.args)


class BoundsError(ClipError):
    """The utterance's start and end must be given, or were given wrongly."""


class NoFaceError(ClipError):
    """No frame shows a face."""


@dataclass(frozen=True)
class Timing:
    """What the caller knows about a clip's time. A bound left out is found by trimming rest."""

    start_s: float | None = None
    end_s: float | None = None
    fps: float | None = None

    def __post_init__(self) -> None:
        for name, value in {"start": self.start_s, "end": self.end_s, "fps": self.fps}.items():
            if value is not None and not (isinstance(value, Real) and 0 <= float(value) < math.inf):
                raise WrongCallError(f"{name} must be a number, 0 or more, not {value!r}")
        if self.end_s is not None and self.end_s <= (self.start_s or 0):
            raise WrongCallError("end must be later than start")
        if self.fps is not None and not 1 <= self.fps <= 1000:
            raise WrongCallError("fps must be from 1 to 1000")


def clip_frames(path: Path, timing: Timing) -> Iterator[Frame]:
    """The frames within the bounds, and their context."""
    start_s = timing.start_s or 0.0
    end_s = math.inf if timing.end_s is None else timing.end_s
    last_s = -math.inf
    for frame in read_frames(
        path, start_s=start_s - CONTEXT_S, end_s=end_s + CONTEXT_S, fps=timing.fps
    ):
        if frame.time_s - start_s > MAX_CLIP_S:
            raise BoundsError(
                f"longer than the {MAX_CLIP_S:.0f} s allowed for one utterance",
                "give --start and --end, or use `lipread listen`",
            )
        last_s = frame.time_s
        yield frame
    if last_s <= start_s:
        raise BoundsError(f"the video ends before {start_s:g} s", "check --start")


def find_utterance(mouths: Sequence[Mouth], timing: Timing) -> Utterance | None:
    """None if the mouth never moves."""
    if all(mouth.crop is None for mouth in mouths):
        raise NoFaceError(
            f"no face found; it must look at the camera and be {MIN_FACE_PX} px wide or more",
            "if the video shows only a mouth, use --mouth",
        )
    start_s, end_s = timing.start_s, timing.end_s
    if start_s is None or end_s is None:
        moving = speech_bounds_s(mouths)
        if not moving:
            _check_seen(mouths)
            return None
        start_s = moving[0] if start_s is None else start_s
        end_s = moving[1] if end_s is None else end_s
        if end_s - start_s > MAX_UTTERANCE_S and timing.start_s is timing.end_s is None:
            raise BoundsError(
                f"the mouth moves for {end_s - start_s:.1f} s without a pause, and an utterance "
                f"may last {MAX_UTTERANCE_S:.0f} s",
                "give --start and --end",
            )
    end_s = min(end_s, mouths[-1].time_s)
    if end_s <= start_s:
        return None
    near = [m for m in mouths if start_s - CONTEXT_S <= m.time_s <= end_s + CONTEXT_S]
    _check_seen(near)
    # The caller's bounds are trusted: a word inside a sentence may hardly move the lips.
    if timing.start_s is not None and timing.end_s is not None and not mouth_moves(near):
        return None
    return Utterance.from_mouths(near, float(start_s), float(end_s))


def _check_seen(mouths: Sequence[Mouth]) -> None:
    if sum(mouth.crop is not None for mouth in mouths) <= _LEAST_SEEN_SHARE * len(mouths):
        raise LipreadError("no face for most of the utterance; keep it in view and uncovered")
