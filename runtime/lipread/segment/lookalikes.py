"""Tests for what changes the mouth crop as much as speech does. They run once a movement."""

import contextlib
from collections.abc import Sequence

import cv2
import numpy as np

from lipread.common.arrays import Floats, Image
from lipread.face.mouths import CROP_SIZE_WH
from lipread.segment.motion import Motion, lip_change, to_patch

_LIP_LINE = np.s_[16:52, 24:56]
_HIDDEN_LINE, _FADED_LINE = 0.35, 0.55
_BARELY_LIKE = 0.55
_HALF_SIZE_WH = (CROP_SIZE_WH[0] // 2, CROP_SIZE_WH[1] // 2)
_MIDDLE = np.s_[3:13, 3:17]
_INSET_XY = (6, 6)
_ECC_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-4)


def is_covered(motions: Sequence[Motion], head_moves: bool) -> bool:
    """A hand hides the line of the lips, or fades it and changes the whole picture.

    The first of `motions` shows the mouth at rest.
    """
    patches = np.stack([motion.patch.ravel() for motion in motions])
    means = patches.mean(axis=1)
    rows = np.stack([motion.crop[_LIP_LINE] for motion in motions]).mean(axis=2)
    lines = np.abs(rows[:, 2:] - rows[:, :-2]).mean(axis=1) / (means + 1)
    if lines.min() < _HIDDEN_LINE * lines[0]:
        return True
    shapes = patches - means[:, None]
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-6
    unlike = (shapes @ shapes[0]).min() < _BARELY_LIKE
    return bool(unlike and (head_moves or lines.min() < _FADED_LINE * lines[0]))


def aligned_change(rest: Image, crop: Image) -> float:
    """`lip_change` after undoing a shift, zoom or turn too large for its own fit."""
    template, image = (
        cv2.resize(each.astype(np.float32), _HALF_SIZE_WH, interpolation=cv2.INTER_AREA)
        for each in (rest, crop)
    )
    x, y = _INSET_XY
    inner = template[y:-y, x:-x]
    # The search is local, so it starts from the best plain shift.
    left, top = cv2.minMaxLoc(cv2.matchTemplate(image, inner, cv2.TM_CCOEFF_NORMED))[3]
    warp: Floats = np.array([[1, 0, left], [0, 1, top]], np.float32)
    # If it does not converge, the two are not one picture moved, and the plain shift will show it.
    with contextlib.suppress(cv2.error):
        _, warp = cv2.findTransformECC(  # type: ignore[call-overload]
            inner, image, warp.copy(), cv2.MOTION_AFFINE, _ECC_STOP, None, 3
        )
    # A stretch one way is a jaw that drops, so only the zoom and the turn are kept.
    centre = np.array(_HALF_SIZE_WH) / 2
    landing = warp @ (*(centre - _INSET_XY), 1)
    zoom, turn = (warp[0, 0] + warp[1, 1]) / 2, (warp[1, 0] - warp[0, 1]) / 2
    warp[:, :2] = (zoom, -turn), (turn, zoom)
    warp[:, 2] = 2 * (landing - warp[:, :2] @ centre)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    undone = cv2.warpAffine(crop, warp, CROP_SIZE_WH, None, flags, cv2.BORDER_REPLICATE)
    # What has left the picture cannot be brought back, so only the middle is compared.
    before = to_patch(rest)
    middle = to_patch(undone)[_MIDDLE]
    after = before.copy()
    after[_MIDDLE] = middle * (before[_MIDDLE].mean() + 1) / (middle.mean() + 1)
    return lip_change(before, after)
