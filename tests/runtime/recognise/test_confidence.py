import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.recognise.words.confidence import Thresholds


def test_with_no_offsets_it_is_the_softmax():
    shares = Thresholds().confidences(np.log([1, 2, 3, 4]), [2, 0])
    assert shares == pytest.approx([0.3, 0.1])


def test_offsets_and_temperature_weigh_the_other_classes():
    thresholds = Thresholds(temperature=2, inactive_offset=np.log(3), no_word_offset=np.log(5))
    assert thresholds.confidences(np.log([4, 1, 1]), [0]) == pytest.approx([0.2])


@pytest.mark.parametrize("logits", [[1, 0, 9, 0], [1, 0, 0, 9]], ids=["inactive", "no word"])
def test_something_else_leaves_every_active_word_unlikely(logits):
    assert Thresholds().confidences(np.array(logits), [0, 1]).max() < 0.01


@given(st.lists(st.floats(-1e4, 1e4), min_size=4, max_size=60), st.floats(0.01, 100))
def test_confidences_are_chances_in_the_order_of_the_logits(logits, temperature):
    shares = Thresholds(temperature=temperature).confidences(np.array(logits), [0, 1, 2])
    assert shares.min() >= 0 and shares.sum() <= 1 + 1e-9
    assert (np.diff(shares[np.argsort(logits[:3])]) >= 0).all()


@pytest.mark.parametrize("name", ["confidence", "temperature", "inactive_offset", "no_word_offset"])
@pytest.mark.parametrize("value", [np.nan, -1000, np.inf])
def test_impossible_thresholds_are_refused(name, value):
    with pytest.raises(ValueError, match="must be"):
        Thresholds(**{name: value})
