"""Paint out an oxygen tube, which O-Net takes for the mouth, and which is not in the takes.

It shows as a pale line that runs right across the face, as no part of a face does. Other video
passes untouched.
"""

import math
from dataclasses import replace

import cv2
import numpy as np

from lipread.common.arrays import Image
from lipread.face.window import Window, cut
from lipread.video.frames import Frame

_VIEW_CENTRE, _VIEW_WIDTH, _VIEW_WH = -0.15j, 1.3, (104, 64)
"""In mouth windows, so at the scale of a crop."""
_THICKER_THAN_A_TUBE, _MARGIN = np.ones((11, 1), np.uint8), np.ones((5, 3), np.uint8)
_LEAST_GLEAM, _LEAST_GLEAM_SHARE = 22, 0.2
"""Over the skin beside it: in grey levels, and as a share of the face's brightness."""
_LEAST_SPAN_PX, _KEPT_SPAN_PX = 64, 40
_LOOK_GAP_S, _KEPT_ON_S = 1.0, 3.0


class TubeFilter:
    """Takes one video's frames in order."""

    def __init__(self) -> None:
        self._looked_s = self._seen_s = -math.inf

    def cleared(self, frame: Frame, mouth: Window) -> Frame:
        """`mouth` is where it was last seen."""
        is_on = frame.time_s - self._seen_s < _KEPT_ON_S
        if not is_on and frame.time_s - self._looked_s < _LOOK_GAP_S:
            return frame
        self._looked_s = frame.time_s
        view = mouth.part(_VIEW_CENTRE, _VIEW_WIDTH)
        grey = cut(frame.image, view, _VIEW_WH, grey=True)
        gleam = cv2.morphologyEx(grey, cv2.MORPH_TOPHAT, _THICKER_THAN_A_TUBE)
        pale = gleam > max(_LEAST_GLEAM, _LEAST_GLEAM_SHARE * cv2.mean(grey)[0])
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(pale.astype(np.uint8))
        spans_px = boxes[:, cv2.CC_STAT_WIDTH]
        spans_px[0] = 0  # All that is not pale.
        if spans_px.max() < (_KEPT_SPAN_PX if is_on else _LEAST_SPAN_PX):
            return frame
        if spans_px.max() >= _LEAST_SPAN_PX:
            self._seen_s = frame.time_s
        tube = cv2.dilate((spans_px >= _KEPT_SPAN_PX)[labels.astype(int)].astype(np.uint8), _MARGIN)
        skin = cv2.morphologyEx(
            cut(frame.image, view, _VIEW_WH), cv2.MORPH_OPEN, _THICKER_THAN_A_TUBE
        )
        return replace(frame, image=_pasted(frame.image, view, skin, tube))


def _pasted(image: Image, view: Window, patch: Image, mask: Image) -> Image:
    """A copy, with the masked part of `patch` put back where `view` was cut."""
    reach = abs(view.across) * 0.6
    left, top = (max(0, round(middle - reach)) for middle in (view.centre.real, view.centre.imag))
    result = image.copy()
    around = result[top : round(view.centre.imag + reach), left : round(view.centre.real + reach)]
    if around.size:
        size_wh = around.shape[1], around.shape[0]
        scale = _VIEW_WH[0] / view.across
        centre = (complex(left, top) + complex(*size_wh) / 2 - view.centre) * scale
        inverse = Window(complex(*_VIEW_WH) / 2 + centre, size_wh[0] * scale)
        mask[[0, -1]] = mask[:, [0, -1]] = 0  # A cut repeats its source's rim.
        np.copyto(
            around, cut(patch, inverse, size_wh), where=cut(mask, inverse, size_wh)[..., None] > 0
        )
    return result
