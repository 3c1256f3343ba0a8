import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.recognise.words.keyframes import frames_at, key_frame_indices, key_frame_times

COUNTS = st.integers(1, 16).map(lambda blocks: 2 * blocks)
RANDOMS = st.none() | st.integers(0, 99).map(np.random.default_rng)


def test_the_first_blocks_take_the_remainder():
    # Blocks of 5, 5, 5, 4 and 4 frames.
    assert key_frame_indices(23, 10).tolist() == [1, 3, 6, 8, 11, 13, 16, 18, 20, 22]


@given(COUNTS, st.integers(0, 300), RANDOMS)
def test_each_block_gives_two_frames_in_order(count, spare, random):
    length = count + spare
    pairs = key_frame_indices(length, count, random).reshape(-1, 2)
    for (first, second), block in zip(
        pairs, np.array_split(range(length), count // 2), strict=True
    ):
        assert block[0] <= first < second <= block[-1]


@given(COUNTS, st.integers(1, 31), RANDOMS)
def test_a_short_clip_repeats_its_frames_evenly(count, length, random):
    length = min(length, count - 1)
    indices = key_frame_indices(length, count, random)
    repeats = np.bincount(indices)
    assert len(indices) == count and len(repeats) == length
    assert np.ptp(repeats) <= 1 and (np.diff(indices) >= 0).all()


def test_training_can_draw_every_frame():
    random = np.random.default_rng(0)
    assert {int(i) for _ in range(60) for i in key_frame_indices(23, 10, random)} == set(range(23))


@given(st.floats(0, 1e5), st.floats(0, 10), COUNTS, RANDOMS)
def test_times_stay_in_order_within_the_bounds(start_s, length_s, count, random):
    times_s = key_frame_times(start_s, start_s + length_s, count, random)
    assert len(times_s) == count
    assert (np.diff([start_s, *times_s, start_s + length_s]) >= 0).all()


@pytest.mark.parametrize("fps", [10, 25, 40])
def test_the_frame_rate_does_not_change_what_is_seen(fps):
    times_s = np.arange(fps + 1) / fps
    fading = np.rint(200 - 200 * times_s).astype(np.uint8).reshape(-1, 1, 1)
    seen = frames_at(np.array([-1, 0.33, 0.71, 5]), times_s, fading)
    assert seen.ravel() == pytest.approx([200, 134, 58, 0], abs=0.5)
