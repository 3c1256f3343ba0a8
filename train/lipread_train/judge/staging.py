"""Join acts into a stream, film it with some camera, and take the cues that the gate would."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from lipread.common.arrays import Floats
from lipread.face.mouths import CROP_SIZE_WH, Mouth
from lipread.face.window import Window
from lipread.recognise.words.keyframes import frames_at
from lipread.segment.cues import TICK_S, CueMeter
from lipread_train.judge import distractions
from lipread_train.judge.acts import FRAME_S, Act, rest_between
from lipread_train.training.room import in_a_room

TICKS = 200
_FRAMES = round(TICKS * TICK_S / FRAME_S) + 6
_DISTRACTIONS = (
    *[distractions.moving_head] * 3,
    *[distractions.hand] * 2,
    distractions.changing_light,
    distractions.tracker_jump,
)


def staged(acts: Iterator[Act], random: np.random.Generator) -> tuple[Floats, Floats]:
    """The cues and the label of each of `TICKS` ticks."""
    stream = _joined(acts, random)
    fps = random.choice([10, 15, 25, 25])
    times_s = np.arange(0, (_FRAMES - 1) * FRAME_S, 1 / fps)
    rows = np.rint(times_s / FRAME_S).astype(int)
    crops = _filmed(frames_at(times_s, np.arange(_FRAMES) * FRAME_S, stream.crops), times_s, random)
    tracked = random.random() < 0.6
    jumps = np.diff(np.cumsum(stream.windows[:, 3])[rows], prepend=0) * tracked
    windows = stream.windows[rows, :3] * tracked + (0, 0, not tracked)
    meter, cues = CueMeter(), []
    for time_s, crop, (x, y, width), jumped in zip(times_s, crops, windows, jumps, strict=True):
        cues += meter.push(Mouth(time_s, crop, Window(complex(x, y), width), jumped=jumped > 0))
    labels = stream.labels[np.rint(np.arange(TICKS) * TICK_S / FRAME_S).astype(int)]
    return np.array(cues[:TICKS]), labels.astype(np.float32)


def _joined(acts: Iterator[Act], random: np.random.Generator) -> Act:
    """A stream may start anywhere, even inside a word."""
    parts: list[Act] = []
    skipped = random.integers(45)
    while sum(len(part.crops) for part in parts) < _FRAMES + skipped:
        act = next(acts)
        if random.random() < 0.25:
            act = distractions.moving_head(act, random, 0.5)
        if random.random() < 0.1:
            act = distractions.changing_light(act, random, 0.3)
        first = parts[-1].crops[-1] if parts else act.crops[0]
        if random.random() < 0.55:
            resting = rest_between(first, first, random.uniform(0.8, 2.2))
            parts.append(_DISTRACTIONS[random.integers(len(_DISTRACTIONS))](resting, random))
        parts += [rest_between(first, act.crops[0], random.uniform(0.6, 1.8)), act]
    return Act(*(column[skipped : skipped + _FRAMES] for column in _end_to_end(parts)))


def _end_to_end(parts: Sequence[Act]) -> Act:
    """Each part's window goes on from where the last one's stopped."""
    steps = [np.diff(part.windows[:, :3], axis=0, prepend=part.windows[:1, :3]) for part in parts]
    crops, labels, windows = map(np.concatenate, zip(*parts, strict=True))
    windows[:, :3] = np.cumsum(np.concatenate(steps), axis=0) + np.array([0, 0, 1])
    return Act(crops, labels, windows)


def _filmed(crops: Floats, times_s: Floats, random: np.random.Generator) -> Floats:
    """Another framing and tone, a tracker that trembles, a room, a sensor and a codec."""
    width, height = CROP_SIZE_WH
    zoom, flip = np.exp(random.uniform(-0.3, 0.3)), random.choice([-1, 1])
    move: Floats = cv2.getRotationMatrix2D((width / 2, height / 2), random.normal(0, 3), zoom)
    move[:, 2] += random.normal(0, 3, 2)
    tremble = random.choice([0, 0.1, 0.3, 0.7]) * random.standard_normal((len(crops), 2))
    moves = move + tremble[..., None] * (0, 0, 1)
    crops = np.stack(
        [
            cv2.warpAffine(crop, own, CROP_SIZE_WH, borderMode=cv2.BORDER_REPLICATE)[:, ::flip]
            for crop, own in zip(crops, moves, strict=True)
        ]
    )
    mean = float(crops.mean())
    contrast, gain = np.exp(random.uniform((-0.8, -1.1), (0.4, 0.4))).tolist()
    crops = in_a_room(((crops - mean) * contrast + mean) * gain, times_s, random, 0.1)
    grains = random.standard_normal((17, height, width), np.float32) * random.choice(
        [0, 1, 2, 4, 9]
    )
    cells = (int(random.integers(8, 30)),) * 2
    blotch = random.choice([0, 0, 0.5, 1.5, 4])
    for grain in grains:
        grain += cv2.resize(random.normal(0, blotch, cells), CROP_SIZE_WH)
    # A codec holds its noise until the next key frame.
    held = random.choice([1, 1, 1, 3, 12])
    crops += grains[
        (np.cumsum(random.integers(1, 17, len(crops))) % 17)[np.arange(len(crops)) // held]
    ]
    filmed: Floats = np.rint(np.clip(crops, 0, 255, out=crops), out=crops)
    return filmed
