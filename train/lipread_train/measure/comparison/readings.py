"""Other ways to read the second paper. Does any of them give its 96%?"""

from collections.abc import Callable, Container, Mapping, Sequence

import numpy as np

from lipread.common.arrays import Floats
from lipread_train.data.samples import Sample
from lipread_train.data.splits import Split
from lipread_train.papers.classical.model import Traces
from lipread_train.papers.classical.network import CodeNetwork, Settings
from lipread_train.papers.classical.tracking import Trace, coefficient_of_variation, step_lengths


def _own_range(values: Floats) -> Floats:
    stretched: Floats = (values - values.min()) / (np.ptp(values) + 1e-9)
    return stretched


def _from_start(trace: Trace) -> Floats:
    distances: Floats = np.linalg.norm(trace.paths[1:] - trace.paths[0], axis=2)
    return distances


_FEATURES: dict[str, Callable[[Trace], Floats]] = {
    "As built: the coefficient of variation of each point's steps": Trace.features,
    "With lip height and width": lambda trace: trace.features(with_lip_size=True),
    "The steps' average": lambda trace: trace.distances.mean(axis=0),
    "The steps' variance": lambda trace: trace.distances.var(axis=0),
    "Each vector scaled by its own range": lambda trace: _own_range(trace.features()),
    "Distances from the first frame": lambda trace: coefficient_of_variation(_from_start(trace)),
    "No matching: the nth point to the next frame's nth": lambda trace: coefficient_of_variation(
        step_lengths(trace.found)
    ),
    "No matching, and the average": lambda trace: step_lengths(trace.found).mean(axis=0),
    "Distances between descriptors": lambda trace: coefficient_of_variation(trace.look_changes),
    "Between descriptors, and the average": lambda trace: trace.look_changes.mean(axis=0),
}


def try_readings(splits: Sequence[Split], traces: Traces) -> dict[str, float]:
    """The mean accuracy of each, with the paper's own network."""
    splits = [_only(split, traces.keys()) for split in splits]
    splits = [s for s in splits if s.test and len({each.clip.word for each in s.train}) > 1]
    scores: dict[str, list[float]] = {}
    for seed, split in enumerate(splits):
        found = {
            name: _score(split, {s: read(t) for s, t in traces.items()}, seed)[0]
            for name, read in _FEATURES.items()
        }
        for name, share in (found | _other_tests(split, traces, seed)).items():
            scores.setdefault(name, []).append(share)
    return {name: float(np.mean(shares)) for name, shares in scores.items()}


def _other_tests(split: Split, traces: Traces, seed: int) -> dict[str, float]:
    """The features as built, with other splits and other ways to count."""
    rows = {sample: trace.features() for sample, trace in traces.items()}
    accuracy, by_bit = _score(split, rows, seed)
    word_count = len({sample.clip.word for sample in split.train})
    leaky = Split([*split.train, *split.test], [], split.test)
    scores = {
        "Counting output bits": by_bit,
        # Each mistake is one wrong yes and one wrong no.
        "Counting a yes or no for each word": 1 - 2 * (1 - accuracy) / word_count,
        "The test clips are also trained on": _score(leaky, rows, seed)[0],
    }
    speakers = sorted({sample.clip.speaker for sample in split.test})
    alone = [_only(split, {s for s in traces if s.clip.speaker == name}) for name in speakers]
    if alone := [own for own in alone if len({sample.clip.word for sample in own.train}) > 1]:
        shares, counts = [_score(own, rows, seed)[0] for own in alone], [len(o.test) for o in alone]
        scores["A network for each speaker"] = float(np.average(shares, weights=counts))
    return scores | {"Frames are split, not clips": _by_frame(split, traces, seed)}


def _only(split: Split, kept: Container[Sample]) -> Split:
    return Split([s for s in split.train if s in kept], [], [s for s in split.test if s in kept])


def _score(split: Split, rows: Mapping[Sample, Floats], seed: int) -> tuple[float, float]:
    sides = (
        (np.stack([rows[s] for s in side]), [s.clip.word for s in side])
        for side in (split.train, split.test)
    )
    return _train_and_test(*next(sides), *next(sides), seed)


def _by_frame(split: Split, traces: Traces, seed: int) -> float:
    """Each frame's steps are an example, so one clip's frames fall on both sides."""
    clips = [*split.train, *split.test]
    rows = np.concatenate([traces[sample].distances for sample in clips])
    said = np.array([sample.clip.word for sample in clips for _ in traces[sample].distances])
    tested = np.random.default_rng(seed).permutation(len(rows)) < len(rows) * len(split.test) / len(
        clips
    )
    return _train_and_test(
        rows[~tested], said[~tested].tolist(), rows[tested], said[tested].tolist(), seed
    )[0]


def _train_and_test(
    train: Floats, taught: Sequence[str], test: Floats, said: Sequence[str], seed: int
) -> tuple[float, float]:
    """The shares of words and of output bits that are right."""
    network = CodeNetwork.from_examples(train, taught, Settings(seed=seed))
    codes = dict(zip(network.words, network.codes, strict=True))
    pairs = list(zip(test, said, strict=True))
    words = [network.read(row, 0, 0).candidates[0].word == word for row, word in pairs]
    bits = [((network.bits(row) > 0.5) == codes.get(word)).mean() for row, word in pairs]
    return float(np.mean(words)), float(np.mean(bits))
