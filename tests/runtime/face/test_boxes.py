import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.face.boxes import regress, suppress

CORNERS, SIDES = st.integers(-30, 30), st.integers(1, 40)
SCORED_BOXES = st.lists(
    st.tuples(CORNERS, CORNERS, SIDES, SIDES, st.floats(0.5, 1, width=32)), min_size=1, max_size=20
)


def overlap(one, other):
    shared = np.prod(np.maximum(0, np.minimum(one[2:], other[2:]) - np.maximum(one[:2], other[:2])))
    return shared / (np.prod(one[2:] - one[:2]) + np.prod(other[2:] - other[:2]) - shared)


def test_offsets_are_shares_of_the_box():
    moved = regress(np.array([[10.0, 20, 30, 60]]), np.array([[0.1, 0.1, -0.5, 0.25]]))
    assert moved[0] == pytest.approx([12, 24, 20, 70])


@given(SCORED_BOXES, st.floats(0.1, 0.9))
def test_a_box_is_dropped_exactly_when_a_better_one_overlaps_it(rows, limit):
    rows = np.array(rows)
    boxes, scores = np.hstack([rows[:, :2], rows[:, :2] + rows[:, 2:4]]), rows[:, 4]

    kept = suppress(boxes, scores, limit).tolist()

    assert scores[kept].tolist() == sorted(scores[kept], reverse=True)
    for one, other in itertools.combinations(kept, 2):
        assert overlap(boxes[one], boxes[other]) <= limit + 1e-6
    for dropped in set(range(len(boxes))) - set(kept):
        better = [index for index in kept if scores[index] >= scores[dropped]]
        assert max(overlap(boxes[dropped], boxes[index]) for index in better) > limit - 1e-6
