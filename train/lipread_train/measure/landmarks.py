"""How far the runtime's landmarks are from those of the `mtcnn` package, on real frames.

python -m lipread_train.measure.landmarks DATA [--clips N]
"""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import click
import cv2
import numpy as np

from lipread.common.arrays import Floats
from lipread.face.mouths import MouthInFace
from lipread.face.mtcnn import Face, Mtcnn
from lipread.video.files import read_frames
from lipread_train.measure.tables import print_table

_NAMES = ("left_eye", "right_eye", "nose", "mouth_left", "mouth_right")
_MOMENTS_S = (0.0, 0.4)


class Agreement(NamedTuple):
    distances: Floats
    """A row of five for each frame, as shares of the eye distance."""
    missed: int
    """Frames in which only the package found a face."""


def sample_videos(data: Path, per_speaker: int) -> list[Path]:
    speakers = sorted([*data.glob("grid/*/"), *data.glob("miracl-faces/*/")])
    return [video for folder in speakers for video in sorted(folder.rglob("*.mp4"))[:per_speaker]]


def compare_landmarks(videos: Iterable[Path]) -> Agreement:
    """Each video gives a frame that the cascade searched, and a later one that was tracked."""
    from mtcnn import MTCNN

    reference, networks = MTCNN(), Mtcnn()
    distances, missed = [], 0
    for video in videos:
        finder, moments_s = MouthInFace(networks), list(_MOMENTS_S)
        face: Face | None = None
        for frame in read_frames(video, end_s=1):
            earlier, face = face, finder.find(frame).face
            if not moments_s or frame.time_s < moments_s[0] or (face and face is earlier):
                continue
            del moments_s[0]
            found = reference.detect_faces(cv2.cvtColor(frame.image, cv2.COLOR_BGR2RGB))
            if found and face:
                points = max(found, key=lambda each: each["confidence"])["keypoints"]
                theirs = np.array([complex(*points[name]) for name in _NAMES])
                distances.append(np.abs(theirs - face.landmarks) / abs(theirs[1] - theirs[0]))
            elif found:
                missed += 1
    return Agreement(np.array(distances), missed)


@click.command(help="Compare landmarks on DATA's grid/ and miracl-faces/ with the mtcnn package's.")
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--clips", type=click.IntRange(1), default=5, help="For each speaker. Default: 5.")
def main(data: Path, clips: int) -> None:
    # oneDNN can slow the package tenfold.
    os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
    distances, missed = compare_landmarks(sample_videos(data, clips))
    if not len(distances):
        raise click.ClickException(f"no video with a face in {data}/grid or {data}/miracl-faces")
    by_frame = distances.mean(axis=1)
    head = ("Frames", "Faces missed", "Mean, of eye distance", "Worst frame")
    print_table(head, [(len(by_frame), missed, f"{by_frame.mean():.1%}", f"{by_frame.max():.1%}")])


if __name__ == "__main__":
    main()
