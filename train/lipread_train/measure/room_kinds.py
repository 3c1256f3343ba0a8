"""What a room and a camera do to a clean stream. Each recipe draws its own numbers."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from lipread.common.arrays import Image
from lipread.face.window import Window


class Picture(NamedTuple):
    """A frame, and the truth about it."""

    time_s: float
    image: Image
    take: int | None
    """Which is being said."""
    mouth: Window | None
    """None while the user is away."""


class Footage(NamedTuple):
    """Of someone else."""

    images: Sequence[Image]
    fps: float
    mouth_px: float


@dataclass(frozen=True)
class Setting:
    random: np.random.Generator
    step_s: float
    mouth_px: float
    """The width of the user's mouth window. A face is about 1.2 times as wide."""
    takes: int
    programme: Footage
    visitor: Footage


_LEAVING_S = 0.6
"""From a take's end until the user is gone."""

Stream = Iterator[Picture]
Recipe = Callable[[Stream, Setting], Stream]


def _inserted(
    stream: Stream, step_s: float, before: Callable[[Picture], Sequence[Picture]]
) -> Stream:
    """With the pictures that `before` gives for each put in front of it."""
    delay_s = 0.0
    for picture in stream:
        for extra in before(picture):
            yield extra._replace(time_s=picture.time_s + delay_s)
            delay_s += step_s
        yield picture._replace(time_s=picture.time_s + delay_s)


def _away(stream: Stream, setting: Setting, away_s: float, after_take: int | None) -> Stream:
    due_s, is_done = 0.0 if after_take is None else math.inf, False

    def absence(picture: Picture) -> list[Picture]:
        nonlocal due_s, is_done
        if after_take is not None and picture.take == after_take:
            due_s = picture.time_s + _LEAVING_S
        if is_done or picture.time_s < due_s:
            return []
        is_done, wall = True, np.full_like(picture.image, picture.image.mean())
        return [Picture(0.0, wall, None, None)] * round(away_s / setting.step_s)

    return _inserted(stream, setting.step_s, absence)


def _beside(
    stream: Stream,
    setting: Setting,
    *,
    other: str,
    sizes: tuple[float, float],
    leaves: bool = False,
) -> Stream:
    """The other face is to the right of the user's picture, and is seen first."""
    random = setting.random
    footage = setting.visitor if other == "visitor" else setting.programme
    scale = random.uniform(*sizes) * setting.mouth_px / footage.mouth_px
    first = int(random.integers(len(footage.images)))
    if leaves:
        stream = _away(stream, setting, random.uniform(30, 45), setting.takes // 2)
    for picture in _away(stream, setting, random.uniform(0.4, 1.2), None):
        index = first + (0 if other == "photo" else round(picture.time_s * footage.fps))
        image = cv2.resize(footage.images[index % len(footage.images)], None, fx=scale, fy=scale)
        height, spare = len(picture.image), max(0, len(image) - len(picture.image))
        image = image[spare // 2 :][:height, image.shape[1] // 6 : -image.shape[1] // 6]
        image = cv2.copyMakeBorder(image, 0, height - len(image), 0, 0, cv2.BORDER_REPLICATE)
        yield picture._replace(image=cv2.hconcat([picture.image, image]))


def _altered(stream: Iterable[Picture], change: Callable[[Picture], Image]) -> Stream:
    return (picture._replace(image=change(picture)) for picture in stream)


def banded(image: Image, time_s: float, depth: float, bands: float, hertz: float) -> Image:
    rows = np.linspace(0, bands, len(image))[:, np.newaxis]
    gain = 255 * (1 - depth + depth * np.sin(math.tau * (rows + hertz * time_s)))
    factors = np.repeat(gain.round().astype(np.uint8), image[0].size, axis=1)
    return cv2.multiply(image, factors.reshape(image.shape), scale=1 / 255)


def _bands(stream: Stream, setting: Setting) -> Stream:
    depth, bands, hertz = setting.random.uniform((0.08, 2, 4), (0.13, 5, 12))
    return _altered(stream, lambda p: banded(p.image, p.time_s, depth, bands, hertz))


def _hunting(stream: Stream, setting: Setting) -> Stream:
    share, hertz = setting.random.uniform((0.025, 0.5), (0.035, 0.9))

    def blurred(picture: Picture) -> Image:
        swell = (1 - math.cos(math.tau * hertz * picture.time_s)) / 2
        return cv2.GaussianBlur(
            picture.image, (0, 0), 0.01 + swell * share * 1.2 * setting.mouth_px
        )

    return _altered(stream, blurred)


def _repeating(stream: Stream, setting: Setting) -> Stream:
    real_fps = setting.random.choice([10, 12])
    shown = next(stream)
    for sent in itertools.count():
        while shown.time_s + setting.step_s / 2 < math.floor(sent * real_fps / 30) / real_fps:
            if not (following := next(stream, None)):
                return
            shown = following
        yield shown._replace(time_s=sent / 30)


def _tube(stream: Stream, setting: Setting) -> Stream:
    height, thickness, grey = setting.random.uniform((-0.23, 0.035, 190), (-0.17, 0.06, 235))
    course = np.array([-0.55 - 0.15j, -0.25 - 0.03j, 0, 0.25 - 0.03j, 0.55 - 0.15j]) + height * 1j

    def with_tube(picture: Picture) -> Image:
        image = picture.image.copy()
        if mouth := picture.mouth:
            half = 0.5j * (thickness - 1 / setting.mouth_px)  # Smoothing adds a pixel.
            outline = np.concatenate([course - half, course[::-1] + half])
            points = 16 * (mouth.centre + outline * mouth.across)
            line = np.column_stack([points.real, points.imag]).round().astype(np.int32)
            cv2.fillPoly(image, [line], (grey,) * 3, cv2.LINE_AA, 4)
        return image

    return _altered(stream, with_tube)


def _halting(stream: Stream, setting: Setting) -> Stream:
    def halted() -> Iterator[Picture]:
        for take, group in itertools.groupby(stream, lambda picture: picture.take):
            pictures = list(group)
            at = round(len(pictures) * setting.random.uniform(0.4, 0.6))
            count = 0 if take is None else round(setting.random.uniform(0.3, 0.5) / setting.step_s)
            yield from pictures[:at] + pictures[at : at + 1] * count + pictures[at:]

    return (picture._replace(time_s=i * setting.step_s) for i, picture in enumerate(halted()))


def _pumping(stream: Stream, setting: Setting) -> Stream:
    depth, hertz = setting.random.uniform((0.2, 0.4), (0.3, 1.0))

    def exposed(picture: Picture) -> Image:
        gain = 1 + depth * math.sin(math.tau * hertz * picture.time_s)
        return cv2.convertScaleAbs(picture.image, alpha=gain)

    return _altered(stream, exposed)


def _backlit(stream: Stream, setting: Setting) -> Stream:
    """A dark face behind glare, and the noise that goes with it."""
    gain, glare = setting.random.uniform((0.25, 20), (0.4, 40))
    cv2.setRNGSeed(int(setting.random.integers(2**31)))

    def dimmed(picture: Picture) -> Image:
        noise = np.empty(picture.image.shape[:2], np.uint8)
        cv2.randn(noise, np.array(glare), np.array(1.5))
        return cv2.addWeighted(picture.image, gain, cv2.merge([noise] * 3), 1, 0)

    return _altered(stream, dimmed)


def _from_below(stream: Stream, setting: Setting) -> Stream:
    """The flat picture, tilted away. A real face would also show more of its nostrils."""
    first = next(stream)
    height, width = first.image.shape[:2]
    tilt = math.radians(setting.random.uniform(25, 35))
    middle = first.mouth.centre if first.mouth else complex(width, height) / 2
    shift = np.array([[1, 0, middle.real], [0, 1, middle.imag], [0, 0, 1]])
    lean = np.array(
        [[1, 0, 0], [0, math.cos(tilt), 0], [0, -math.sin(tilt) / setting.mouth_px / 5, 1]]
    )
    warp = partial(cv2.warpPerspective, dsize=(width, height), borderMode=cv2.BORDER_REPLICATE)
    matrix = shift @ lean @ np.linalg.inv(shift)
    return _altered(itertools.chain([first], stream), lambda picture: warp(picture.image, matrix))


_SMALLER, _LARGER = (0.7, 0.9), (1.2, 1.5)
RECIPES: dict[str, Recipe] = {
    "A smaller photo, seen first": partial(_beside, other="photo", sizes=_SMALLER),
    "The same, and the user leaves": partial(_beside, other="photo", sizes=_SMALLER, leaves=True),
    "A larger photo": partial(_beside, other="photo", sizes=_LARGER),
    "A television": partial(_beside, other="television", sizes=_LARGER),
    "A nearer visitor, who talks": partial(_beside, other="visitor", sizes=_LARGER),
    "The visitor, and the user leaves": partial(
        _beside, other="visitor", sizes=_LARGER, leaves=True
    ),
    "Bands from mains light": _bands,
    "Focus that hunts": _hunting,
    "Repeated frames": _repeating,
    "A tube under the nose": _tube,
    "A word that halts": _halting,
    "Exposure that pumps": _pumping,
    "Backlight": _backlit,
    "A camera below the face": _from_below,
}
