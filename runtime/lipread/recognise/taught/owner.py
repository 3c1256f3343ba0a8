"""Tell the mouth that taught a profile from other people's.

This is no face recognition: it only ranks the faces in one room. It is made from the takes' crops.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from lipread.common.arrays import Floats, Image
from lipread.face.window import cut
from lipread.recognise.taught.registration import Reference
from lipread.segment.utterance import Utterance

_VIEW_CENTRE, _VIEW_WIDTH, _VIEW_WH = 0.05j, 1.3, (36, 30)
_LEAST_LOOKS = 9
_STRIPS, _STRIPS_LEFT_OUT = 6, 2
"""From the nose to the chin. The least alike do not count, since a smile or a tube changes some."""


@dataclass(frozen=True)
class Owner:
    reference: Reference
    looks: Floats
    """(look, strip, pixel): the mouth before, in and after the speech of some takes."""

    @classmethod
    def from_takes(cls, reference: Reference, takes: Iterable[Utterance]) -> "Owner":
        looks = []
        for take in takes:
            middle = max(0, len(take.crops) // 2 - 5)
            for crops in (take.crops[:4], take.crops[middle : middle + 12], take.crops[-4:]):
                looks.append(_strips(crops.mean(axis=0), reference))
        return cls(reference, np.array(looks, np.float32))

    def likeness(self, crop: Image) -> float | None:
        """A correlation with the nearest look. None while there are too few to know them by."""
        if len(self.looks) < _LEAST_LOOKS:
            return None
        by_strip = np.einsum("lsp,sp->ls", self.looks, _strips(crop, self.reference))
        return float(np.sort(by_strip, axis=1)[:, _STRIPS_LEFT_OUT:].mean(axis=1).max())


def _strips(crop: Image | Floats, reference: Reference) -> Floats:
    logs = np.log(crop.astype(np.float32) + 10)
    edges = cv2.GaussianBlur(logs, (0, 0), 1.2) - cv2.GaussianBlur(logs, (0, 0), 4)
    energy = edges * edges
    # Faint folds of the skin tell people apart better than the lips' strong line.
    even = edges / np.sqrt(cv2.GaussianBlur(energy, (0, 0), 6) + energy.mean() / 20 + 1e-8)
    view = reference.place_in(crop).part(_VIEW_CENTRE, _VIEW_WIDTH)
    strips = cut(even, view, _VIEW_WH).reshape(_STRIPS, -1)
    strips = strips - strips.mean(axis=1, keepdims=True)
    unit: Floats = strips / np.sqrt((strips**2 + 0.05).sum(axis=1, keepdims=True))
    return unit
