import cmath
import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.common.models import MATCHING_VARIABLE, matching_folder
from lipread.face.window import Window, cut
from lipread.profiles.learning import Learner, LearntProfile
from lipread.profiles.store import Profile
from lipread.recognise.taught.alignment import aligned_likeness
from lipread.recognise.taught.decision import LEAST_CONFIDENCE, Decision, Evidence
from lipread.recognise.taught.description import Description, describe
from lipread.recognise.taught.encoder import ENCODER_FILE, VIEW_WH, Encoder
from lipread.recognise.taught.matcher import Matcher
from lipread.recognise.taught.metric import Metric
from lipread.recognise.taught.registration import Reference
from tests.runtime.profiles.takes import WORDS, said, teach


@pytest.mark.parametrize(
    ("shift", "zoom", "turn"), [(5 - 4j, 1, 0), (0, 1.25, 0), (-3j, 0.8, 0), (2, 1.05, 0.12)]
)
def test_registration_finds_the_same_place_in_a_moved_and_darker_take(shift, zoom, turn):
    reference = Reference.from_utterances([said(word) for word in WORDS])
    take, move = said(WORDS[0], 1), Window(40 + 32j + shift, cmath.rect(80 * zoom, turn))
    moved = replace(take, crops=np.stack([cut(crop // 2, move, (80, 64)) for crop in take.crops]))
    found, expected = reference.locate(moved), reference.locate(take)
    assert abs(move.to_frame((found.centre - 40 - 32j) / 80) - expected.centre) < 1
    assert abs(found.across * move.across / 80 / expected.across - 1) < 0.08


def test_alignment_forgives_pace_but_not_order():
    when = np.linspace(0, 1, 16)

    def likeness(other):
        return aligned_likeness(np.exp(-100 * (when[:, None] - other) ** 2)[..., None])[0]

    assert likeness(when) == pytest.approx(1)
    assert likeness(when**1.5) > 0.85
    assert likeness(when[::-1]) < 0.2


@given(st.integers(0, 999))
def test_alignment_is_symmetric_and_no_worse_than_none(seed):
    likeness = np.random.default_rng(seed).uniform(-1, 1, (16, 16, 3)).astype(np.float32)
    aligned = aligned_likeness(likeness)
    assert aligned == pytest.approx(aligned_likeness(likeness.transpose(1, 0, 2)), abs=1e-5)
    assert np.all(aligned >= np.trace(likeness) / 16 - 1e-5)


def test_likeness_does_not_depend_on_the_scale_of_the_features():
    takes = np.random.default_rng(0).normal(size=(6, 16, 200)).astype(np.float32)

    def likenesses(scale):
        rows = Metric.from_takes(scale * takes, np.arange(6) // 2).embed(scale * takes)
        return np.einsum("ati,bti->ab", rows, rows) / 16

    assert likenesses(1) == pytest.approx(likenesses(50), abs=1e-3)


def test_alignment_forgives_loose_bounds():
    when = np.linspace(0, 1, 32)
    loose = np.exp(-300 * (when[:, None] - np.linspace(-0.2, 1.2, 32)) ** 2)
    assert aligned_likeness(loose[..., None])[0] > 0.75


def evidence_of(word):
    reference = Reference.from_utterances([said(each) for each in WORDS])
    encoder = Encoder.from_folder(matching_folder())
    takes = [describe(said(each, n), reference, encoder, 16) for each in WORDS for n in range(2)]
    labels = np.arange(len(takes)) // 2
    matcher, _ = Matcher.learn(matching_folder(), reference, Description.stack(takes), labels)
    query = describe(said(word, 5), reference, encoder, 16)
    return matcher.evidence(query)


@given(st.lists(st.floats(-1, 1), min_size=1, max_size=8), st.floats(0, 1))
def test_confidences_keep_the_order_and_a_tie_is_unknown(scores, shortness):
    decision, ranking = Decision.from_folder(matching_folder()), np.array([*scores, max(scores)])
    signs = dict.fromkeys(decision.weights, 0.5) | {"always": 1}
    confidences = decision.confidences(Evidence(ranking, signs, shortness))
    assert confidences.sum() <= 1 + 1e-9
    assert confidences.max() <= LEAST_CONFIDENCE
    assert np.all(np.diff(confidences[np.argsort(ranking)]) >= 0)


def test_the_shipped_decision_weighs_every_sign_and_tells_taught_from_untaught():
    decision, taught = Decision.from_folder(matching_folder()), evidence_of(WORDS[1])
    assert decision.weights.keys() == taught.signs.keys()
    assert decision.confidences(taught)[1] > 0.9
    assert decision.confidences(evidence_of("something else")).max() < LEAST_CONFIDENCE
    assert decision.confidences(taught, decision.later)[1] < decision.confidences(taught)[1]


@pytest.mark.parametrize("frames", [1, 24, 25, 100])
def test_the_encoder_gives_a_row_for_each_view_whatever_the_light_or_side(frames):
    crops = said(WORDS[0]).crops.take(range(frames), 0, mode="wrap")
    views = np.array([cv2.resize(crop, VIEW_WH) for crop in crops], np.float32)
    encoder = Encoder.from_folder(matching_folder())
    gains = np.linspace(0.5, 1, frames, dtype=np.float32)[:, None, None]
    rows, others = encoder(views), encoder(gains * views[..., ::-1])
    assert len(rows) == frames
    assert np.sum(rows * others) / np.linalg.norm(rows) / np.linalg.norm(others) > 0.95


def test_a_cache_follows_the_models(tmp_path, monkeypatch):
    profile = teach(Profile(tmp_path / "me", create=True), takes=1)
    Learner(profile).current()
    assert LearntProfile.from_cache(profile)
    other = shutil.copytree(matching_folder(), tmp_path / "models")
    (other / ENCODER_FILE).write_bytes((other / ENCODER_FILE).read_bytes() + bytes(8))
    monkeypatch.setenv(MATCHING_VARIABLE, str(other))
    assert not LearntProfile.from_cache(profile)
