"""Tests for what changes the mouth crop as much as speech does. They run once a movement."""

import contextlib
from collections.abc import Sequence

import cv2
import numpy as np

from lipread.arrays import Floats, Image
from lipread.words.motion import lip_change, to_patch

_LIP_LINE = np.s_[:, 4:13, 6:14]
_LEAST_DETAIL = 0.27
_HALF_SIZE_WH = (40, 32)
_INSET_XY = (6, 6)
_ECC_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-4)


def hides_lips(patches: Sequence[Floats]) -> bool:
    """Whether the line between the lips fades out, as it does under a hand and not in speech."""
    stack = np.stack(patches)
    lines = np.abs(np.diff(stack[_LIP_LINE].mean(axis=2))).mean(axis=1)
    detail = lines / (stack.mean(axis=(1, 2)) + 1)
    return bool(detail.min() < _LEAST_DETAIL * max(detail[0], detail[-1]))


def least_likeness(patches: Sequence[Floats]) -> float:
    """The lowest correlation of a patch with the first."""
    shapes = np.stack([(patch - patch.mean()).ravel() for patch in patches])
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-6
    return float((shapes @ shapes[0]).min())


def aligned_change(rest: Image, crop: Image) -> float:
    """`lip_change` after undoing a shift, zoom, turn or shadow too large for its own fit."""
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
        _, warp = cv2.findTransformECC(
            inner, image, warp.copy(), cv2.MOTION_AFFINE, _ECC_STOP, None, 3
        )
    warp[:, 2] -= warp[:, :2] @ _INSET_XY
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    undone = cv2.warpAffine(image, warp, _HALF_SIZE_WH, None, flags, cv2.BORDER_REPLICATE)
    before, after = to_patch(template), to_patch(undone)
    shade = np.median((before + 1) / (np.maximum(after, 0) + 1), axis=0)
    return lip_change(before, after * shade)
