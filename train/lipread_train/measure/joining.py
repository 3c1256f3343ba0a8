"""Join separate takes into one stream whose spans of speech are known."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from lipread.common.arrays import Image
from lipread.video.files import read_frames
from lipread.video.frames import Frame

REST_S = (1.0, 3.0)
NOISE = 2.0
"""The standard deviation of the noise in rest, in grey levels."""
_NOISE_PATTERNS = 13
_SLACK_S = 0.1


@dataclass(frozen=True)
class Span:
    take: Path
    start_s: float
    end_s: float

    def overlaps(self, start_s: float, end_s: float) -> bool:
        return start_s <= self.end_s + _SLACK_S and end_s >= self.start_s - _SLACK_S


class JoinedTakes:
    """Iterates over frames: rest, a take, rest, the next take, and so on, ending in rest.

    Rest fades from one take's last frame to the next one's first, with noise on it. The takes
    must share a frame size and rate. Only one is in memory at a time, so `spans` fills as the
    frames are drawn.
    """

    def __init__(
        self,
        takes: Iterable[Path],
        seed: int = 0,
        noise: float = NOISE,
        rests_s: Sequence[float] = (),
    ) -> None:
        """`rests_s` gives the length of each rest, in place of chance."""
        self._rests_s = rests_s
        self._takes, self._seed, self._noise = list(takes), seed, noise
        self.spans: list[Span] = []

    def __iter__(self) -> Iterator[Frame]:
        random = np.random.default_rng(self._seed)
        self.spans = []
        time_s, rests_s = 0.0, iter(self._rests_s)
        last: Image | None = None
        for take in self._takes:
            frames = _from_first_picture(take)
            step_s = frames[-1].time_s / (len(frames) - 1)
            if last is None:
                last = frames[0].image
                # Fresh noise for each whole frame would cost more than reading the stream.
                shape = (_NOISE_PATTERNS, *last.shape)
                grain = random.normal(0, self._noise, (*shape[:3], 1)).round().astype(np.int16)
                grains = list(np.broadcast_to(grain, shape).copy())
            rest = _rest(last, frames[0].image, step_s, grains, random, rests_s)
            for image in rest:
                yield Frame(time_s, image)
                time_s += step_s
            self.spans.append(Span(take, time_s, time_s + frames[-1].time_s))
            yield from (Frame(time_s + frame.time_s, frame.image) for frame in frames)
            time_s += len(frames) * step_s
            last = frames[-1].image
        if last is not None:
            for index, image in enumerate(_rest(last, last, step_s, grains, random, rests_s)):
                yield Frame(time_s + index * step_s, image)


def events_by_span(spans: Sequence[Span], bounds: Sequence[tuple[float, float]]) -> list[list[int]]:
    """For each span, the indices of the events, given as (start, end), that fall on it."""
    return [[i for i, event in enumerate(bounds) if span.overlaps(*event)] for span in spans]


def _from_first_picture(take: Path) -> list[Frame]:
    """Some takes open on blank frames, through which a person at rest does not fade."""
    frames = list(read_frames(take))
    first = next((i for i, frame in enumerate(frames[:-1]) if frame.image[::4, ::4].std() > 3), 0)
    return [Frame(frame.time_s - frames[first].time_s, frame.image) for frame in frames[first:]]


def _rest(
    first: Image,
    last: Image,
    step_s: float,
    grains: Sequence[Image],
    random: np.random.Generator,
    rests_s: Iterator[float],
) -> Iterator[Image]:
    count = round(next(rests_s, random.uniform(*REST_S)) / step_s)
    for index in range(count):
        share = (index + 1) / (count + 1)
        faded = cv2.addWeighted(first, 1 - share, last, share, 0)
        grain = np.roll(grains[index % len(grains)], random.integers(len(faded)), axis=0)
        yield cv2.add(faded, grain, dtype=cv2.CV_8U)
