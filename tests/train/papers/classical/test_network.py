import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread_train.papers.classical.network import CodeNetwork, Settings, scaled, word_codes


def test_vowels_have_the_papers_codes():
    spelt = ["".join(map(str, code)) for code in word_codes(5)]
    assert spelt == ["001", "010", "011", "100", "101"]


@given(st.integers(2, 600))
def test_codes_differ_and_leave_one_for_unknown(count):
    codes = word_codes(count)
    assert len(np.unique(codes, axis=0)) == count
    assert codes.any(axis=1).all()
    assert 2 ** (codes.shape[1] - 1) <= count


def test_scaling_runs_from_minus_one_to_one():
    values = scaled(
        np.array([2.0, 3, 4, 9, 7]), np.array([2.0] * 4 + [7]), np.array([4.0] * 4 + [7])
    )
    assert values == pytest.approx([-1, 0, 1, 1, -1])


def test_the_network_is_162_50_50_3_and_learns_distinct_words():
    random = np.random.default_rng(0)
    centres = random.uniform(size=(5, 162))
    features = np.tile(centres, (8, 1)) + random.normal(0, 0.05, (40, 162))
    network = CodeNetwork.from_examples(features, list("aeiou") * 8, Settings())
    assert [weights.shape for weights in network.weights] == [(162, 50), (50, 50), (50, 3)]
    assert [network.read(centre, 0, 1).word for centre in centres] == list("aeiou")


@pytest.mark.parametrize(
    ("logits", "word", "nearest"),
    [((5, -5, 5), "u", "u"), ((-5, -5, -1), None, "a"), ((1, 5, 5), None, "i")],
)
def test_an_unused_code_is_unknown(logits, word, nearest):
    network = CodeNetwork("aeiou", np.zeros(1), np.ones(1), [np.zeros((1, 3))], [np.array(logits)])
    reading = network.read(np.zeros(1), 0, 1)
    assert (reading.word, reading.candidates[0].word) == (word, nearest)
