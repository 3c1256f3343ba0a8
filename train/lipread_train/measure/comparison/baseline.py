"""Measure the classical reader: as a whole, and stage by stage."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lipread.common.arrays import Floats
from lipread.face.mtcnn import Mtcnn
from lipread.face.search import FaceSearch
from lipread.reader import LipReader
from lipread.recognise.words.keyframes import key_frame_indices
from lipread_train.data.recordings import recording_frames
from lipread_train.data.samples import Sample
from lipread_train.data.splits import Split
from lipread_train.measure.comparison.results import Result, file_to_word_s, outcomes
from lipread_train.papers.classical.clips import images_between
from lipread_train.papers.classical.model import ClassicalModel, Traces
from lipread_train.papers.classical.network import Settings
from lipread_train.papers.classical.points import COUNTS
from lipread_train.papers.classical.region import face_ellipse, mouth_box, skin_mask
from lipread_train.papers.classical.tracking import Trace

_KEY_FRAMES = 10
_REGION_CLIPS_PER_SPEAKER = 20
_HOG_POINTS = slice(-COUNTS["HOG"], None)
_SURF_POINTS = slice(COUNTS["centroid"], -COUNTS["HOG"])


def _in_time(rows: Floats) -> Floats:
    return rows[key_frame_indices(len(rows), _KEY_FRAMES)]


def _motion(rows: Floats) -> Floats:
    return _in_time(rows - rows.mean(axis=0))


_STAGES: dict[str, Callable[[Trace], Floats]] = {
    "The mouth region's pixels, over time": lambda trace: _motion(trace.thumbnails),
    "The tracked points' positions, over time": lambda trace: _motion(trace.paths),
    "... of the SURF points alone": lambda trace: _motion(trace.paths[:, _SURF_POINTS]),
    "... of the HOG points alone": lambda trace: _motion(trace.paths[:, _HOG_POINTS]),
    "The distances that they move, over time": lambda trace: _in_time(trace.distances),
    "Each point's mean distance": lambda trace: trace.distances.mean(axis=0),
    "Each point's coefficient of variation": Trace.features,
}


def measure(split: Split, traces: Traces, out: Path, mouth: bool) -> Result:
    model = ClassicalModel.from_samples(split.train, traces, Settings())
    model.write(out)
    reader, readable = LipReader(), [sample for sample in split.test if sample in traces]
    return {
        "description": "as published",
        "parameters": model.network.parameters,
        "outcomes": outcomes(split.test, model.read_samples(split.test, traces)),
        "file_to_word_s": file_to_word_s(
            lambda path, timing: model.read_file(path, timing, mouth, reader), readable
        ),
        "stages": probe_stages([split], traces),
    }


def measure_splits(splits: Sequence[Split], traces: Traces) -> Result:
    """Each list has an entry for each split."""
    result: Result = {"outcomes": [], "mended": []}
    for seed, split in enumerate(splits):
        for name, found in result.items():
            settings = Settings(seed=seed, mended=name == "mended")
            model = ClassicalModel.from_samples(split.train, traces, settings)
            found.append(outcomes(split.test, model.read_samples(split.test, traces)))
    return result | {"stages": probe_stages(splits, traces)}


def probe_stages(splits: Sequence[Split], traces: Traces) -> dict[str, float]:
    """The accuracy of one linear classifier on what each stage passes on."""
    accuracies = {}
    for stage, output in _STAGES.items():
        rows = {sample: output(trace).ravel() for sample, trace in traces.items()}
        hits = sum(_probe(split, rows) for split in splits)
        accuracies[stage] = hits / sum(len(split.test) for split in splits)
    return accuracies


def _probe(split: Split, rows: dict[Sample, Floats]) -> int:
    train, test = ([s for s in side if s in rows] for side in (split.train, split.test))
    if not test:
        return 0
    inputs = np.stack([rows[sample] for sample in train])
    # The penalty grows with the inputs, so that no stage is favoured for having few.
    classifier = make_pipeline(StandardScaler(), RidgeClassifier(inputs.shape[1] / 2))
    classifier.fit(inputs, [sample.clip.word for sample in train])
    read = classifier.predict(np.stack([rows[sample] for sample in test]))
    return sum(bool(word == sample.clip.word) for word, sample in zip(read, test, strict=True))


def check_regions(samples: Sequence[Sample]) -> Result:
    """By speaker: whether the region holds both mouth corners, with the neck cut off and not."""
    mtcnn = Mtcnn()
    held: dict[str, list[list[bool]]] = defaultdict(list)
    for sample in samples:
        if len(held[sample.clip.speaker]) == _REGION_CLIPS_PER_SPEAKER:
            continue
        frames = recording_frames(sample.clip.path)
        images = list(images_between(frames, sample.start_s, sample.end_s))
        if images and (face := FaceSearch(mtcnn).anywhere(images[len(images) // 2])):
            masks, row = list(map(skin_mask, images)), []
            for cut_neck in (True, False):
                faces = [face_ellipse(mask, cut_neck=cut_neck) for mask in masks]
                row.append(any(faces) and all(map(mouth_box(faces).holds, face.landmarks[3:])))
            held[sample.clip.speaker].append(row)
    return {"held": held}
