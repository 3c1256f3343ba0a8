"""What a real room does to mouth crops of any size: drifting focus and light, bands, a tube."""

import cv2
import numpy as np

from lipread.common.arrays import Floats


def in_a_room(
    frames: Floats, times_s: Floats, random: np.random.Generator, chance: float
) -> Floats:
    """Each trouble comes with that chance."""
    for trouble in (_tube, _hunting_focus, _pumping_exposure, _bands):
        if random.random() < chance:
            frames = trouble(frames, times_s, random)
    return frames


def _wave(times_s: Floats, hertz: float, random: np.random.Generator) -> Floats:
    wave: Floats = np.sin(2 * np.pi * (hertz * times_s + random.random())).astype(np.float32)
    return wave


def _tube(frames: Floats, _times_s: Floats, random: np.random.Generator) -> Floats:
    """Or a plaster: a stripe that stays where it is, above the lips or beside them."""
    _, height, width = frames.shape
    ys, xs = np.mgrid[-0.5 : 0.5 : height * 1j, -0.5 : 0.5 : width * 1j]
    if random.random() < 0.7:
        off = ys - random.uniform(-0.45, -0.15) - random.normal(0, 0.1) * xs
        off = off - random.uniform(-0.8, 0.4) * xs**2
    else:
        off = xs - random.choice([-1, 1]) * random.uniform(0.25, 0.45) - random.normal(0, 0.3) * ys
    cover = np.clip((random.uniform(0.015, 0.06) - abs(off)) * height + 0.5, 0, 1)
    shade = min(255.0, float(frames.mean()) * random.uniform(1.2, 2.2))
    covered: Floats = frames + (shade - frames) * cover.astype(np.float32)
    return covered


def _hunting_focus(frames: Floats, times_s: Floats, random: np.random.Generator) -> Floats:
    swell = (1 + _wave(times_s, random.uniform(0.3, 1.2), random)) / 2
    sigmas = 0.1 + swell * random.uniform(0.015, 0.055) * frames.shape[2]
    return np.stack(
        [cv2.GaussianBlur(f, (0, 0), s) for f, s in zip(frames, sigmas.tolist(), strict=True)]
    )


def _pumping_exposure(frames: Floats, times_s: Floats, random: np.random.Generator) -> Floats:
    gains = 1 + random.uniform(0.05, 0.3) * _wave(times_s, random.uniform(0.2, 1.5), random)
    return np.minimum(frames * gains[:, None, None], 255)


def _bands(frames: Floats, times_s: Floats, random: np.random.Generator) -> Floats:
    rows = np.linspace(0, random.uniform(0.2, 1.2), frames.shape[1])
    phases = rows + random.uniform(1, 12) * times_s[:, None]
    banded: Floats = frames * (1 + random.uniform(0, 0.06) * _wave(phases, 1, random))[..., None]
    return banded
