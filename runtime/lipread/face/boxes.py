"""Arithmetic on boxes. A box is a row of left, top, right, bottom, in pixels."""

import cv2
import numpy as np

from lipread.common.arrays import Floats, Ints


def regress(boxes: Floats, offsets: Floats) -> Floats:
    """Move each edge by a network's offset, given as a share of the box's size."""
    sizes = boxes[..., 2:] - boxes[..., :2]
    moved: Floats = boxes + offsets * np.concatenate([sizes, sizes], axis=-1)
    return moved


def suppress(boxes: Floats, scores: Floats, max_overlap: float) -> Ints:
    """Non-maximum suppression: the indices to keep, best first. Overlap is IoU."""
    boxes_xywh = np.hstack([boxes[:, :2], boxes[:, 2:] - boxes[:, :2]])
    kept = cv2.dnn.NMSBoxes(boxes_xywh.tolist(), scores.tolist(), 0.0, max_overlap)
    return np.asarray(kept, dtype=np.intp)
