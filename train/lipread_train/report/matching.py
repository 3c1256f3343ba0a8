"""The matching encoder in float against int8, at its own job: reading taught words."""

import hashlib
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lipread.common.arrays import Ints
from lipread.common.models import matching_folder
from lipread.profiles.learning import Learner
from lipread.profiles.store import Profile
from lipread.recognise.reading import Reading
from lipread.recognise.taught.decision import LEAST_CONFIDENCE
from lipread.recognise.taught.encoder import ENCODER_FILE
from lipread_train.data.samples import Sample
from lipread_train.matching.network import build_encoder
from lipread_train.matching.training import WEIGHTS_FILE, exporting_encoder
from lipread_train.measure.folds import using_models
from lipread_train.report.cost import network_cost
from lipread_train.report.verdict import DEFAULT_MAX_DROP, Difference, judge
from lipread_train.statistics import Proportion
from lipread_train.tradeoff import Tradeoff

_TAKES, _TAUGHT_SHARE = 3, 0.7

Answer = tuple[str | None, Reading]
"""The word that was said, or None if it was not taught, and its reading."""


def compare_encoders(samples: Sequence[Sample]) -> dict[str, Any]:
    """Each speaker teaches the first takes of most words. All their other takes are read."""
    shipped, answers = matching_folder(), {}
    by_speaker = defaultdict(list)
    for sample in samples:
        by_speaker[sample.clip.speaker].append(sample)
    with tempfile.TemporaryDirectory() as name:
        exact = Path(shutil.copytree(shipped, Path(name, "float")))
        (exact / ENCODER_FILE).write_bytes(_in_float(shipped / WEIGHTS_FILE))
        for form, models in (("float32", exact), ("int8", shipped)):
            with using_models(models):
                answers[form] = [
                    answer
                    for turn, own in enumerate(by_speaker.values())
                    for answer in _teach_and_read(own, turn, Path(name, f"{form}-{turn}"))
                ]
    right = {
        form: np.array([reading.candidates[0].word == word for word, reading in own if word])
        for form, own in answers.items()
    }
    pairs = zip(*answers.values(), strict=True)
    shifts = [abs(one.confidence - other.confidence) for (_, one), (_, other) in pairs]
    content = (shipped / ENCODER_FILE).read_bytes()
    return {
        "network_sha256": hashlib.sha256(content).hexdigest(),
        "speakers": len(by_speaker),
        "takes": _TAKES,
        "verdict": judge(Difference.from_outcomes(*right.values()), DEFAULT_MAX_DROP),
        "accuracy": {form: Proportion.from_outcomes(own).to_json() for form, own in right.items()},
        "rejection": {form: _rates(own, right[form]) for form, own in answers.items()},
        "confidence_shift": {"mean": float(np.mean(shifts)), "most": max(shifts)},
        "cost": network_cost(content),
    }


def _in_float(weights: Path) -> bytes:
    encoder = build_encoder()
    encoder.load_weights(weights)
    with exporting_encoder(encoder) as export:
        return export.convert("float32")


def _teach_and_read(own: Sequence[Sample], turn: int, folder: Path) -> Iterator[Answer]:
    """Other words are left untaught in each `turn`."""
    words = sorted({sample.clip.word for sample in own})
    count = round(_TAUGHT_SHARE * len(words))
    taught = np.roll(words, turn * (len(words) - count)).tolist()[:count]
    lesson = [s for word in taught for s in [s for s in own if s.clip.word == word][:_TAKES]]
    profile = Profile(folder, create=True)
    for sample in lesson:
        profile.add(sample.clip.word, sample.utterance())
    recogniser = Learner(profile).learn().recogniser
    for sample in own:
        if sample not in lesson:
            word = sample.clip.word
            yield word if word in taught else None, recogniser.read(sample.utterance())


def _rates(answers: Sequence[Answer], right: Ints) -> dict[str, Any]:
    own = np.where(right, [reading.confidence for word, reading in answers if word], -1)
    untaught = np.array([reading.confidence for word, reading in answers if not word])
    tradeoff = Tradeoff(own, {"untaught words": untaught})
    return tradeoff.rates_at(LEAST_CONFIDENCE) | tradeoff.curves()
