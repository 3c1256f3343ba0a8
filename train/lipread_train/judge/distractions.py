"""What changes a mouth's crop as much as speech does, drawn over an act."""

import cv2
import numpy as np

from lipread.common.arrays import Floats
from lipread.face.mouths import CROP_SIZE_WH
from lipread_train.judge.acts import FRAME_S, Act

_YS, _XS = np.mgrid[-1 : 1 : CROP_SIZE_WH[1] * 1j, -1 : 1 : CROP_SIZE_WH[0] * 1j].astype("f")
_GRID = np.stack(np.meshgrid(*map(np.arange, CROP_SIZE_WH)), axis=-1).astype(np.float32)


def _course(count: int, random: np.random.Generator) -> Floats:
    """From 0 to 1 and mostly back, once or again and again."""
    times_s = np.arange(count) * FRAME_S
    if random.random() < 0.3:
        swing = np.sin(np.pi * times_s * random.uniform(0.6, 2.5)) ** 2
        course: Floats = swing * np.minimum(1, 4 * times_s[::-1])
    else:
        steps_s = random.uniform((0, 0.03, 0, 0.03), (times_s[-1] / 3, 0.5, 0.8, 0.5))
        knots_s = np.cumsum(steps_s) * min(1, times_s[-1] / steps_s.sum())
        course = np.interp(times_s, knots_s, [0, 1, 1, 0])
    return course.astype(np.float32)


def moving_head(act: Act, random: np.random.Generator, vigour: float = 1.0) -> Act:
    """What the tracker leaves of a shake, nod, lean or turn. Video of a mouth has no tracker."""
    count, zero = len(act.crops), 0 * _XS
    # The middle of a face is nearer to the camera, so it slides past the cheeks.
    bulge = np.maximum(0, 1 - _XS**2 - 0.3 * _YS**2)
    lumps = [cv2.resize(random.normal(0, 0.7, (4, 4)), CROP_SIZE_WH) for _ in range(2)]
    fields = [
        (7 + zero, zero),
        (zero, 5 + zero),
        (4 * _XS, 3.2 * _YS),
        (-5 * _YS, 6 * _XS),
        (5 * bulge, zero),
        (zero, 3 * bulge - 2 * _YS),
        lumps,
    ]
    sizes = random.normal(0, vigour, len(fields)) * (random.random(len(fields)) < 0.45)
    own = np.stack([_course(count, random) for _ in fields], axis=1)
    courses = sizes * (own if random.random() < 0.5 else own[:, :1])
    grids = _GRID + np.tensordot(courses.astype("f"), np.moveaxis(np.array(fields, "f"), 1, -1), 1)
    crops = [
        cv2.remap(crop, grid, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        for crop, grid in zip(act.crops, grids, strict=True)
    ]
    x, y, zoom, _, turn, nod, _ = courses.T
    travel = np.column_stack([0.15 * (x + turn), 0.1 * (y + nod), 0.05 * zoom, np.zeros(count)])
    act = act._replace(crops=np.stack(crops), windows=act.windows + travel * random.integers(3))
    # A face that turns is lit anew.
    return changing_light(act, random, 0.3 * vigour) if random.random() < 0.4 else act


def tracker_jump(act: Act, random: np.random.Generator) -> Act:
    """The window drifts off the mouth, and catches up at once."""
    count = random.integers(2, min(12, len(act.crops)))
    first, shift = random.integers(len(act.crops) - count), random.normal(0, 5, 2).astype("f")
    for step in range(count):
        grid, crop = _GRID + shift * float(step / count), act.crops[first + step]
        crop[:] = cv2.remap(crop, grid, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    act.windows[first + count, 3] = 1
    return act


def hand(act: Act, random: np.random.Generator) -> Act:
    """Or a cup or a sleeve. It comes in from below or from a side, and its fingers move."""
    angle = random.choice([0, np.pi / 2, np.pi / 2, np.pi]) + random.normal(0, 0.4)
    cosine, sine = float(np.cos(angle)), float(np.sin(angle))
    along, aside = _XS * cosine + _YS * sine, _YS * cosine - _XS * sine
    finger, tone, ridges, reach, wag, curve = random.uniform(
        (6, 0.55, 0.02, 1.0, -0.02, -0.3), (16, 1.5, 0.2, 3.2, 0.04, 0.8)
    ).tolist()
    tone *= float(act.crops[0].mean())
    offsets = np.cumsum(random.normal(0, max(0, wag), len(act.crops))).tolist()
    for crop, share, offset in zip(act.crops, _course(len(offsets), random), offsets, strict=True):
        fingers = np.cos(finger * (aside + offset))
        depth = along - 1.5 + reach * share + 0.08 * fingers - max(0, curve) * (aside + offset) ** 2
        skin = tone * (1 + ridges * fingers - 0.15 * depth)
        crop *= 1 - 0.25 * share * np.clip(1 + 4 * depth, 0, 1)
        crop += (skin - crop) * np.clip(12 * depth, 0, 1)
    return act


def changing_light(act: Act, random: np.random.Generator, vigour: float = 1.0) -> Act:
    """A lamp, a blackout, a passing shadow, or light from another side that brings out the lips."""
    field = cv2.resize(random.normal(0, 0.2, (3, 3)), CROP_SIZE_WH, interpolation=cv2.INTER_CUBIC)
    logs = np.log(cv2.GaussianBlur(act.crops[0], (0, 0), 2) + 10)
    relief = np.tensordot(random.normal(0, 1.5, 2), np.gradient(logs), 1)
    level = random.choice([random.normal(0, 0.5), -4], p=[0.9, 0.1])
    change = (vigour * (level + field * random.integers(2) + relief * random.integers(2))).astype(
        "f"
    )
    course = _course(len(act.crops), random)[:, None, None]
    return act._replace(crops=act.crops * np.exp(course * change))
