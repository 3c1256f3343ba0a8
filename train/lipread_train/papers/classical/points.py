"""Stage four: 162 points in each picture of the mouth."""

from typing import NamedTuple

import cv2
import numpy as np

from lipread.common.arrays import Floats, Image
from lipread.common.errors import needs_extra
from lipread_train.papers.classical.region import ellipse_of, largest_outline

with needs_extra("classical"):
    from mahotas.features import surf
    from skimage.feature import hog

SIDE_PX = 88
"""Points lie in a square of this size: 11 by 11 HOG cells, which make exactly 100 blocks."""
COUNTS = {"centroid": 2, "SURF": 60, "HOG": 100}

_CELL_PX = 8
_LIPS_DARKNESS, _OPENING_DARKNESS = 0.85, 0.6
"""As shares of the skin's grey."""
# A mouth must be this large to hold 60 blobs. mahotas neither finds nor describes any near an edge.
_SURF_SIZE_WH = (160, 128)
_FINDING_MARGIN_PX, _DESCRIBING_MARGIN_PX = 24, 80


class Points(NamedTuple):
    xy: Floats
    descriptors: Floats


def find_points(mouth: Image, *, hog_only: bool = False) -> tuple[Points, ...]:
    """From a grey picture of any size, in the order of `COUNTS`."""
    square = to_square(mouth)
    if hog_only:
        return (hog_points(square),)
    return centroids(square), surf_points(mouth), hog_points(square)


def to_square(mouth: Image) -> Image:
    return _resized(mouth, (SIDE_PX, SIDE_PX))


def centroids(square: Image) -> Points:
    """Of the lips and of the opening between them. On a closed mouth they are the same."""
    xy, centre = [], (SIDE_PX / 2, SIDE_PX / 2)
    for darkness in (_LIPS_DARKNESS, _OPENING_DARKNESS):
        if (outline := largest_outline(_darker(square, darkness))) is not None:
            centre = ellipse_of(outline)[:2]
        xy.append(centre)
    # Their descriptors say only which is which, so that tracking never swaps them.
    return Points(np.array(xy), SIDE_PX * np.eye(2))


def lip_size(square: Image) -> tuple[int, int]:
    """Height and width."""
    outline = largest_outline(_darker(square, _LIPS_DARKNESS))
    width, height = (0, 0) if outline is None else cv2.boundingRect(outline)[2:]
    return height, width


def surf_points(mouth: Image) -> Points:
    """The 60 strongest, from top to bottom. Where there are fewer, some are repeated."""
    count = COUNTS["SURF"]
    image = np.pad(_resized(mouth, _SURF_SIZE_WH), _FINDING_MARGIN_PX, "edge")
    found = surf.interest_points(image, 1, 4, threshold=0.0, max_points=count)
    found[:, :2] += _DESCRIBING_MARGIN_PX
    rows = surf.descriptors(np.pad(image, _DESCRIBING_MARGIN_PX, "edge"), found)
    if not len(rows):
        return Points(np.full((count, 2), SIDE_PX / 2), np.zeros((count, 64)))
    rows = np.resize(rows, (count, rows.shape[1]))
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    xy = rows[:, [1, 0]] - _FINDING_MARGIN_PX - _DESCRIBING_MARGIN_PX
    return Points(xy * SIDE_PX / _SURF_SIZE_WH, np.nan_to_num(rows[:, 6:]))


def hog_points(square: Image) -> Points:
    """A point for each block, at the centre of its gradient, with the block's histograms."""
    # L2-Hys is the paper's rule: normalise, clip at 0.2, normalise again.
    blocks = hog(square, 9, (_CELL_PX, _CELL_PX), (2, 2), "L2-Hys", feature_vector=False)
    strength = np.hypot(*np.gradient(square.astype(np.float32))) + 1e-6
    ys, xs = np.indices(square.shape)
    xy = np.column_stack([_block_sums(strength * xs), _block_sums(strength * ys)])
    return Points(xy / _block_sums(strength)[:, np.newaxis], blocks.reshape(COUNTS["HOG"], -1))


def _block_sums(values: Floats) -> Floats:
    windows = np.lib.stride_tricks.sliding_window_view(values, (2 * _CELL_PX, 2 * _CELL_PX))
    sums: Floats = windows[::_CELL_PX, ::_CELL_PX].sum(axis=(2, 3)).ravel()
    return sums


def _darker(square: Image, darkness: float) -> Image:
    mask: Image = (square < darkness * np.median(square)).astype(np.uint8)
    return mask


def _resized(image: Image, size_wh: tuple[int, int]) -> Image:
    shrinking = image.shape[1] > size_wh[0]
    return cv2.resize(
        image, size_wh, interpolation=cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC
    )
