"""The shipped model on GRID, read from the video files; and its word network on new speakers."""

import cmath
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import click
import cv2
import numpy as np

from lipread import LipReader, LipreadError, Reading
from lipread.common.numbers import DIGITS
from lipread.face.window import Window, cut
from lipread.recognise.words.bundle import Bundle
from lipread.segment.clip import Timing, clip_frames
from lipread.video.frames import Frame
from lipread_train.data.clips import Clip
from lipread_train.data.layouts import list_clips
from lipread_train.data.prepare import prepare_data
from lipread_train.data.splits import sentence_side
from lipread_train.evaluation import Score
from lipread_train.measure.tables import MEASURE_AND_RESULT, Rows, print_table
from lipread_train.statistics import Proportion
from lipread_train.training.folds import Trials

Change = Callable[[list[Frame], float], Iterable[Frame]]
"""Takes a clip's frames and its face's width in pixels."""


def _at_15_fps(frames: list[Frame], _face_px: float) -> Iterator[Frame]:
    times_s = np.array([frame.time_s for frame in frames])
    for time_s in np.arange(times_s[0], times_s[-1], 1 / 15):
        yield Frame(float(time_s), frames[np.abs(times_s - time_s).argmin()].image)


def _dimmed(frames: list[Frame], _face_px: float) -> Iterator[Frame]:
    return (Frame(frame.time_s, frame.image // 2) for frame in frames)


def _small(frames: list[Frame], face_px: float) -> Iterator[Frame]:
    scale = 70 / face_px
    for frame in frames:
        image = cv2.resize(frame.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        yield Frame(frame.time_s, image)


def _tilted(frames: list[Frame], _face_px: float) -> Iterator[Frame]:
    height, width = frames[0].image.shape[:2]
    view = Window(complex(width, height) / 2, cmath.rect(width, math.radians(15)))
    return (Frame(frame.time_s, cut(frame.image, view, (width, height))) for frame in frames)


_CHANGES: dict[str, Change] = {
    "at 15 fps": _at_15_fps,
    "at half brightness": _dimmed,
    "with a 70 px face": _small,
    "tilted 15°": _tilted,
}


def _read(
    reader: LipReader, clip: Clip, change: Change | None = None, slack_s: float = 0
) -> Reading:
    """A clip that fails counts as read wrongly."""
    assert clip.start_s is not None and clip.end_s is not None
    timing = Timing(max(0, clip.start_s - slack_s), clip.end_s + slack_s)
    try:
        if not change:
            return reader.read(clip.path, timing.start_s, timing.end_s)
        frames = list(clip_frames(clip.path, timing))
        face = reader.mouth_finder(False).find(frames[-1]).face
        changed = change(frames, abs(face.window.across)) if face else frames
        return reader.pipeline(mouth=False).read_clip(changed, timing).reading
    except LipreadError:
        return Reading()


def _score(readings: Iterable[Reading], clips: Sequence[Clip]) -> Score:
    return Score.from_readings(list(readings), [clip.word for clip in clips])


def seen_speakers(data: Path, model: Path | None) -> Rows:
    held_out = [c for c in list_clips(data / "grid").clips if sentence_side(c.path.stem) == "test"]
    digits = [clip for clip in held_out if clip.word in DIGITS]
    reader = LipReader(model)
    score = _score((_read(reader, clip) for clip in digits), digits)
    yield "Digits, seen speakers", score.accuracy
    yield "… answered", score.answered
    yield "… right when answered", score.right_when_answered
    for name, change in _CHANGES.items():
        yield f"… {name}", _score((_read(reader, c, change) for c in digits), digits).accuracy
    loose = (_read(reader, clip, slack_s=0.1) for clip in digits)
    yield "… with each bound 0.1 s loose", _score(loose, digits).accuracy
    reader = LipReader(model, words=reader.network.bundle.words)
    readings = (_read(reader, clip) for clip in held_out)
    yield "All 51 words, seen speakers", _score(readings, held_out).accuracy


def unseen_speakers(data: Path, model: Path | None, work: Path) -> Rows:
    trials = Trials.from_folds(work, prepare_data(data / "grid").samples)
    thresholds = Bundle.from_folder(model).thresholds
    yield (
        "Digits, unseen speakers, by the word network alone",
        Proportion.from_outcomes(trials.right),
    )
    speakers = np.array(trials.speakers)
    shares = [trials.right[speakers == speaker].mean() for speaker in set(trials.speakers)]
    yield "… mean of speakers", f"{np.mean(shares):.1%} ({min(shares):.0%} to {max(shares):.0%})"
    answered = trials.accepted(trials.digit_logits, thresholds)
    yield "… answered", Proportion.from_outcomes(answered)
    yield "… right when answered", Proportion.from_outcomes(trials.right[answered])
    accepted = trials.accepted(trials.withheld_logits, thresholds)
    yield "Withheld words taken for a digit", Proportion.from_outcomes(accepted)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--model", type=click.Path(path_type=Path))
@click.option("--work", type=click.Path(exists=True, path_type=Path), help="The fold models.")
def main(data: Path, model: Path | None, work: Path | None) -> None:
    unseen = unseen_speakers(data, model, work) if work else ()
    rows = itertools.chain(seen_speakers(data, model), unseen)
    print_table(MEASURE_AND_RESULT, rows)


if __name__ == "__main__":
    main()
