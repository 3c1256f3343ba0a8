"""Fit the steps that find the mouth in close-up video, from close-ups cut out of whole faces.

python -m lipread_train.training.close_up FOLDER... --out FILE
"""

import cmath
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import cv2
import numpy as np

from lipread.common.arrays import Floats, Image
from lipread.drawn import Speaker
from lipread.face.close_up import edges_in, locate, moved, step_between, usual_window
from lipread.face.mouths import MouthInFace
from lipread.face.mtcnn import Mtcnn
from lipread.face.window import Window, cut
from lipread.video.files import read_frames
from lipread.video.frames import Frame

Example = tuple[Image, Window]
"""A picture, and where the face stage cuts its crop from it."""

_CLIPS_A_SPEAKER, _FRAMES_A_CLIP, _CUTS_A_FRAME = 10, 5, 14
_DRAWN_SPEAKERS = 10
_STAGES, _RIDGE = 4, 0.05
_SHAKE = (0.02, 0.02, 0.05)
"""Added after each stage, since new faces leave more to mend than those that it was fitted to."""


def examples_of(videos: Sequence[Sequence[Frame]], mtcnn: Mtcnn) -> Iterator[Example]:
    for frames in videos:
        mouths = map(MouthInFace(mtcnn).find, frames)
        seen = [(f.image, m.window) for f, m in zip(frames, mouths, strict=True) if m.window]
        yield from seen[:: len(seen) // _FRAMES_A_CLIP + 1]


def close_up(example: Example, random: np.random.Generator) -> Example:
    """As someone might cut it: any shape, size and sharpness, and a little off centre."""
    image, true = example
    width = int(random.integers(50, 130))
    height = round(width * random.uniform(0.48, 1.0))
    blank = np.empty((height, width), np.uint8)
    zoom = np.exp(random.uniform(-0.4, 0.65)) * width / abs(usual_window(blank).across)
    shift = complex(*random.normal(0, 0.06 * zoom, 2))
    view = Window(true.to_frame(shift), true.across * cmath.rect(zoom, random.normal(0, 0.05)))
    picture = cut(image, view, (width, height))
    picture = cv2.GaussianBlur(picture, (0, 0), width * random.uniform(0.001, 0.016))
    light = 1 + random.uniform(-0.3, 0.3) * np.linspace(-1, 1, width)[:, np.newaxis]
    lit = 255 * (picture / 255) ** random.uniform(0.6, 1.5) * light
    picture = (
        (lit + random.normal(0, random.uniform(0, 2), lit.shape)).clip(0, 255).astype(np.uint8)
    )
    offset = (true.centre - view.centre) / view.across * width
    if random.random() < 0.5:
        picture, offset = cv2.flip(picture, 1), -offset.conjugate()
    return picture, Window(complex(width, height) / 2 + offset, complex(width / zoom))


def fit_stages(cuts: Sequence[Example], random: np.random.Generator) -> Floats:
    windows, stages = [usual_window(picture) for picture, _ in cuts], []
    for _ in range(_STAGES):
        pairs = list(zip(cuts, windows, strict=True))
        edges = np.array([edges_in(picture, window) for (picture, _), window in pairs], np.float64)
        wanted = np.array([step_between(window, true) for (_, true), window in pairs])
        ridge = _RIDGE * len(cuts) * np.diag([1] * (edges.shape[1] - 1) + [0])
        stages.append(np.linalg.solve(edges.T @ edges + ridge, edges.T @ wanted))
        steps = edges @ stages[-1] + random.normal(0, _SHAKE, wanted.shape)
        windows = list(map(moved, windows, steps))
    return np.array(stages, np.float32)


@click.command(help="Each FOLDER holds a folder of whole-face videos for each speaker.")
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
def main(folders: Sequence[Path], out: Path) -> None:
    mtcnn, random = Mtcnn(), np.random.default_rng(0)

    def cuts_of(videos: Sequence[Sequence[Frame]]) -> list[Example]:
        examples = list(examples_of(videos, mtcnn))
        return [close_up(example, random) for example in examples for _ in range(_CUTS_A_FRAME)]

    speakers = []
    for speaker in sorted(path for folder in folders for path in folder.iterdir() if path.is_dir()):
        paths = sorted(speaker.rglob("*.mp4"))
        chosen = paths[:: max(1, len(paths) // _CLIPS_A_SPEAKER)][:_CLIPS_A_SPEAKER]
        speakers.append(cuts_of([list(read_frames(path)) for path in chosen]))
    takes = (Speaker(seed, size=0.5).say("one", rest_s=0.2) for seed in range(_DRAWN_SPEAKERS))
    drawn = cuts_of([list(take.frames(10, (320, 240))) for take in takes])

    held_out = [example for cuts in speakers[::3] for example in cuts]
    rest = [example for i, cuts in enumerate(speakers) if i % 3 for example in cuts]
    stages = fit_stages(rest + drawn, random)
    errors = [abs(step_between(locate(picture, stages), true)[2]) for picture, true in held_out]
    click.echo(f"Error in size, held-out speakers: median {np.median(errors):.1%}")
    np.save(out, fit_stages(rest + held_out + drawn, random))


if __name__ == "__main__":
    main()
