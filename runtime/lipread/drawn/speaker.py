"""A drawn person in front of a camera."""

import cmath
import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from lipread.common.arrays import Image
from lipread.drawn.head import FACE_CENTRE, FACE_WIDTH, Head, Look, paste
from lipread.drawn.speech import Span, Speech
from lipread.face.window import Window
from lipread.video.frames import Frame
from lipread.video.writing import write_video

_LEAST_SCALE, _MOST_SCALE = 24, 160
_NOISE_OFFSETS = 4096


@dataclass(frozen=True)
class Speaker:
    """Whatever is left as None follows from the seed, and shifts a little from take to take."""

    seed: int = 0
    centre: complex | None = None
    """The face's centre, x + yj, as shares of the frame's width and height."""
    size: float | None = None
    """The face's width, as a share of the frame's shorter side."""
    tilt_deg: float | None = None
    """Clockwise."""
    sway: float = 1.0
    """How much the head moves. 0 holds it still."""

    def say(self, *words: str, take: int = 0, rest_s: float = 0.6, pace: float = 1.0) -> "Take":
        """`rest_s` comes before, between and after the words."""
        own = np.random.default_rng([self.seed, 1])
        said = zlib.crc32(" ".join(words).encode(errors="replace"))
        random = np.random.default_rng([self.seed, take, said])
        centre = complex(*own.uniform(0.42, 0.58, 2) + random.normal(0, 0.01, 2))
        size = own.uniform(0.28, 0.42) * random.normal(1, 0.02)
        tilt_deg = own.uniform(-7, 7) + random.normal(0, 1.5)
        return Take(
            Look.from_random(own),
            Speech.from_words(words, rest_s, pace * own.uniform(0.92, 1.08), random),
            centre if self.centre is None else self.centre,
            size if self.size is None else self.size,
            math.radians(tilt_deg if self.tilt_deg is None else self.tilt_deg),
            self.sway,
            tuple(random.uniform(0, math.tau, 4).tolist()),
            int(random.integers(2**31)),
        )


@dataclass(frozen=True)
class Take:
    look: Look
    speech: Speech
    centre: complex
    size: float
    tilt: float
    sway: float
    sway_phases: tuple[float, ...]
    noise_seed: int

    @property
    def spans(self) -> tuple[Span, ...]:
        """When the mouth leaves rest for each word, and when it is back."""
        return self.speech.spans

    @property
    def duration_s(self) -> float:
        return float(self.speech.times_s[-1])

    def face_at(self, time_s: float, size_wh: tuple[int, int] = (640, 480)) -> Window:
        """Where the face truly is: its centre, and its width and tilt."""
        x, y, turn, near = (
            self.sway * math.sin(math.tau * time_s / period_s + phase)
            for period_s, phase in zip((3.7, 2.9, 4.3, 6.1), self.sway_phases, strict=True)
        )
        width = self.size * min(size_wh)
        centre = complex(self.centre.real * size_wh[0], self.centre.imag * size_wh[1])
        return Window(
            centre + width * complex(0.025 * x, 0.015 * y),
            cmath.rect(width * (1 + 0.01 * near), self.tilt + 0.02 * turn),
        )

    def frames(
        self,
        fps: float = 25.0,
        size_wh: tuple[int, int] | None = None,
        *,
        mouth: bool = False,
        others: Sequence["Take"] = (),
        noise: float = 2.0,
    ) -> Iterator[Frame]:
        """`size_wh` is 640x480, or 120x80 with `mouth`. `others` stand behind the speaker.

        `noise` is the sensor's standard deviation, in grey levels.
        """
        size_wh = size_wh or ((120, 80) if mouth else (640, 480))
        people = [*others, self]
        place = Take._mouth_close_up if mouth else Take.face_at
        heads = [
            Head(person.look, _scale(abs(place(person, 0, size_wh).across) / FACE_WIDTH))
            for person in people
        ]
        wall = _wall(size_wh, self.look)
        grains = _grains(wall.shape, noise, np.random.default_rng(self.noise_seed))
        for index in range(max(2, round(self.duration_s * fps))):
            time_s, image = index / fps, wall.copy()
            for person, head in zip(people, heads, strict=True):
                face = place(person, time_s, size_wh)
                unit = face.across / FACE_WIDTH
                canvas = head.draw(person.speech.shape_at(time_s))
                paste(canvas, image, face.centre - FACE_CENTRE * unit, unit)
            yield Frame(time_s, cv2.addWeighted(image, 1, next(grains), 1, -128, image))

    def write(
        self,
        path: Path,
        fps: float = 25.0,
        size_wh: tuple[int, int] | None = None,
        *,
        mouth: bool = False,
        others: Sequence["Take"] = (),
        noise: float = 2.0,
    ) -> Path:
        frames = self.frames(fps, size_wh, mouth=mouth, others=others, noise=noise)
        write_video(path, (frame.image for frame in frames), fps)
        return path

    def _mouth_close_up(self, time_s: float, size_wh: tuple[int, int]) -> Window:
        """The face's place when the frame reaches from its nostrils to its chin."""
        unit = min(size_wh[1] / 1.0, size_wh[0] / 1.3)
        face = self.face_at(time_s)
        # Whoever cut such a video followed the head, though not perfectly.
        left_over = (face.centre - self.face_at(0).centre) / abs(face.across) / 2
        lips = (self.look.mouth_y + 0.06) * 1j - FACE_CENTRE
        return Window(complex(*size_wh) / 2 + (left_over - lips) * unit, complex(unit * FACE_WIDTH))


def _scale(eye_distance_px: float) -> float:
    return min(max(eye_distance_px, _LEAST_SCALE), _MOST_SCALE)


def _wall(size_wh: tuple[int, int], look: Look) -> Image:
    colour = 215 - look.shirt / 3
    light = 1 + np.array([[-0.08, 0.08], [-0.16, 0.0]]) * look.light_side
    wall: Image = cv2.resize((light[..., np.newaxis] * colour).astype(np.uint8), size_wh)
    return wall


def _grains(shape: tuple[int, ...], noise: float, random: np.random.Generator) -> Iterator[Image]:
    """Noise around 128. Fresh noise for each frame would cost more than the drawing."""
    size = math.prod(shape)
    grain = np.clip(random.normal(128.5, noise, 100_003), 0, 255).astype(np.uint8)
    store = np.resize(grain, size + _NOISE_OFFSETS)
    while True:
        yield store[random.integers(_NOISE_OFFSETS) :][:size].reshape(shape)
