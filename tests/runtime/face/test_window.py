import cmath

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lipread.face.window import Window, cut

NOISE = np.random.default_rng(0).integers(0, 256, (120, 160, 3), dtype=np.uint8)
RAMPS = np.dstack([*np.meshgrid(range(256), range(256)), np.zeros((256, 256))]).astype(np.uint8)


def test_an_upright_window_at_full_size_is_a_slice():
    assert np.array_equal(cut(NOISE, Window(50 + 40j, 20 + 0j), (20, 10)), NOISE[35:45, 40:60])


def test_a_quarter_turn_is_undone():
    patch = cut(NOISE, Window(50 + 40j, 20j), (20, 20))
    assert np.array_equal(patch, np.rot90(NOISE[30:50, 40:60]))


@given(st.floats(110, 146), st.floats(110, 146), st.floats(10, 150), st.floats(-3.2, 3.2))
def test_each_pixel_shows_the_point_that_the_window_maps_it_to(x, y, width, tilt):
    window = Window(complex(x, y), cmath.rect(width, tilt))
    patch = cut(RAMPS, window, (16, 12)).astype(float)
    columns, rows = np.meshgrid(np.arange(16) - 7.5, np.arange(12) - 5.5)
    expected = window.to_frame((columns + 1j * rows) / 16) - (0.5 + 0.5j)
    assert np.abs(patch[..., 0] + 1j * patch[..., 1] - expected).max() < 1.5


def test_shrinking_averages_and_does_not_alias():
    assert cut(NOISE, Window(80 + 60j, 100 + 0j), (10, 10), grey=True).std() < NOISE.std() / 4


@pytest.mark.parametrize(("centre", "corner"), [(-500 - 500j, (0, 0)), (9000 + 9000j, (-1, -1))])
def test_outside_the_frame_the_edge_is_repeated(centre, corner):
    assert (cut(NOISE, Window(centre, 30 + 0j), (8, 8)) == NOISE[corner]).all()
