import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lipread_train.papers.classical import points
from lipread_train.papers.classical.points import Points
from lipread_train.papers.classical.tracking import Trace, coefficient_of_variation, follow


def mouth(opening=0):
    image = np.full((88, 88), 200, np.uint8)
    cv2.ellipse(image, (40, 50), (25, 12), 0, 0, 360, 150, -1)
    if opening:
        cv2.ellipse(image, (44, 48), (12, opening), 0, 0, 360, 30, -1)
    return image


def test_centroids_are_the_lips_and_the_opening():
    assert points.centroids(mouth(5)).xy == pytest.approx(np.array([[40, 50], [44, 48]]), abs=0.3)
    assert points.centroids(mouth()).xy == pytest.approx(np.array([[40, 50]] * 2), abs=0.3)
    assert points.lip_size(mouth()) == (25, 51)


def test_surf_finds_a_blob_where_it_is():
    ys, xs = np.indices((128, 160))
    image = (200 - 150 * np.exp(-((xs - 120) ** 2 + (ys - 32) ** 2) / 30)).astype(np.uint8)
    found = points.surf_points(image)
    assert np.linalg.norm(found.xy - (66, 22), axis=1).min() < 1


def test_hog_points_lie_on_an_edge_and_hold_its_direction():
    image = np.zeros((88, 88), np.uint8)
    image[:, 20:] = 200
    found = points.hog_points(image)
    on_edge, blank = 4 * 10 + 1, 4 * 10 + 7
    assert found.xy[on_edge] == pytest.approx((19.5, 39.5), abs=0.01)
    assert found.xy[blank] == pytest.approx((63.5, 39.5), abs=0.01)
    cells = found.descriptors[on_edge].reshape(4, 9)
    assert cells[:, 0] == pytest.approx([0, 0.5**0.5] * 2, abs=0.001)
    assert not cells[:, 1:].any()


def test_hog_clips_a_strong_edge_to_the_level_of_a_weak_one():
    image = np.zeros((88, 88), np.uint8)
    image[:, 12:], image[:, 20:] = 60, 180
    cells = points.hog_points(image).descriptors[41].reshape(4, 9)
    assert cells[:, 0] == pytest.approx([0.5] * 4, abs=0.001)


@pytest.mark.parametrize("shape", [(4, 8), (60, 80), (400, 700)])
@pytest.mark.parametrize("levels", [1, 256])
def test_there_are_always_162_points(shape, levels):
    image = np.random.default_rng(0).integers(levels, size=shape, dtype=np.uint8)
    found = points.find_points(image)
    assert [len(kind.xy) for kind in found] == [2, 60, 100]
    assert all(np.isfinite(values).all() for kind in found for values in kind)


def test_points_are_followed_whatever_their_order():
    xy, looks = np.array([[10.0, 10], [14, 10], [60, 60]]), np.eye(3)
    orders = ([0, 1, 2], [2, 0, 1], [1, 2, 0])
    frames = [Points((xy + t * np.array([3, 4]))[o], looks[o]) for t, o in enumerate(orders)]
    assert np.diff(follow(frames), axis=0) == pytest.approx(np.full((2, 3, 2), (3, 4)))


def test_coefficient_of_variation():
    distances = np.array([[1.0, 5, 0], [3, 5, 0]])
    assert coefficient_of_variation(distances) == pytest.approx([0.5, 0, 0])


@given(arrays(float, (5, 3), elements=st.integers(0, 50)), st.floats(0.1, 10))
def test_the_coefficient_forgets_how_far_and_in_what_order(distances, scale):
    assert coefficient_of_variation(scale * distances[::-1]) == pytest.approx(
        coefficient_of_variation(distances), abs=1e-6
    )


def test_only_a_moving_mouth_has_features():
    assert not Trace.from_mouths([mouth(3)] * 3).features().any()
    trace = Trace.from_mouths([mouth(3), mouth(3), mouth(9)])
    assert trace.features().shape == (162,)
    assert trace.features().max() == pytest.approx(1)
    assert trace.features(with_lip_size=True).shape == (164,)


def test_the_mended_features_keep_order_and_not_side_or_pace():
    def features(mouths):
        return Trace.from_mouths(mouths, mended=True).features(mended=True)

    opening = [mouth(size) for size in range(2, 11)]
    own = features(opening)
    assert own @ features(opening[::-1]) < -0.5
    assert own @ features(opening[::2]) > 0.9
    assert own @ features([image[:, ::-1].copy() for image in opening]) > 0.9
