"""Examples for the "no word" class: what a mouth does when it is not speaking."""

from collections.abc import Sequence

import cv2
import numpy as np

from lipread.common.arrays import Floats
from lipread.recognise.words.keyframes import frames_at, key_frame_times
from lipread_train.data.samples import Sample

_CLEAR_OF_SPEECH_S = 0.15
_SHORTEST_PAUSE_S = 0.2


def draw_no_word(
    sentence: Sequence[Sample], track: Floats, count: int, random: np.random.Generator
) -> Floats:
    """Key frames of a pause in the recording, often with a smile, yawn or hand drawn onto it."""
    frames = _pause(sentence, track, count, random)
    change = (None, None, None, _smile, _yawn, _hand)[random.integers(6)]
    return change(frames, random) if change else frames


def _pause(
    sentence: Sequence[Sample], track: Floats, count: int, random: np.random.Generator
) -> Floats:
    times_s = track["time_s"]
    ends = [
        (times_s[0], sentence[0].start_s - _CLEAR_OF_SPEECH_S),
        (sentence[-1].end_s + _CLEAR_OF_SPEECH_S, times_s[-1]),
    ]
    pauses = [(start_s, end_s) for start_s, end_s in ends if end_s - start_s > _SHORTEST_PAUSE_S]
    # Only a corpus labels all that it says; in other recordings, unlabelled time may be speech.
    if pauses and (sentence[0].clip.start_s is None or sentence[0].clip.in_sentence):
        start_s, end_s = pauses[random.integers(len(pauses))]
        cut_s = random.uniform(0, (end_s - start_s - _SHORTEST_PAUSE_S) / 2, 2)
        wanted_s = key_frame_times(start_s + cut_s[0], end_s - cut_s[1], count, random)
    else:
        wanted_s = np.full(count, times_s[0])
    return frames_at(wanted_s, times_s, track["crop"])


def _swell(count: int, random: np.random.Generator) -> Floats:
    """An expression's strength over time: it comes, is held, and may go."""
    rise, fall = random.uniform(0.15, 0.45, 2)
    start, end = random.uniform(-0.5, 0.1), random.uniform(0.9, 1.5)
    return np.interp(np.linspace(0, 1, count), [start, start + rise, end - fall, end], [0, 1, 1, 0])


def _pixel_grid(frames: Floats) -> tuple[Floats, Floats]:
    """x and y, in crop widths from the line where the lips meet."""
    height, width = frames.shape[1:]
    ys, xs = np.mgrid[:height, :width].astype(np.float32)
    return xs / width - 0.5, (ys - height / 2) / width + 0.03


def _displace(frame: Floats, right: Floats, down: Floats) -> Floats:
    height, width = frame.shape
    ys, xs = np.mgrid[:height, :width]
    maps = [
        (pixels - move * width).astype(np.float32) for pixels, move in ((xs, right), (ys, down))
    ]
    return cv2.remap(frame, maps[0], maps[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _smile(frames: Floats, random: np.random.Generator) -> Floats:
    xs, ys = _pixel_grid(frames)
    near = np.exp(-((ys / 0.2) ** 2) - (xs / 0.4) ** 2) * random.uniform(0.6, 1.4)
    strengths = _swell(len(frames), random)
    return np.stack(
        [
            _displace(frame, 0.3 * xs * near * strength, -1.2 * xs**2 * near * strength)
            for frame, strength in zip(frames, strengths, strict=True)
        ]
    )


def _yawn(frames: Floats, random: np.random.Generator) -> Floats:
    xs, ys = _pixel_grid(frames)
    widest, darkness = random.uniform(0.18, 0.32), random.uniform(0.5, 0.85)
    opened = []
    for frame, strength in zip(frames, _swell(len(frames), random), strict=True):
        gap = widest * strength + 1e-3
        dropped = _displace(frame, 0 * xs, np.clip(ys, 0, gap * np.exp(-((xs / 0.3) ** 2))))
        hole = np.clip(4 * (1 - (xs / 0.17) ** 2 - (2 * ys / gap - 1) ** 2), 0, 1)
        opened.append(dropped * (1 - darkness * hole))
    return np.stack(opened).astype(np.float32)


def _hand(frames: Floats, random: np.random.Generator) -> Floats:
    xs, ys = _pixel_grid(frames)
    angle = random.uniform(0, 2 * np.pi)
    along, sideways = (
        xs * np.cos(angle) + ys * np.sin(angle),
        ys * np.cos(angle) - xs * np.sin(angle),
    )
    fingers = np.cos(sideways * random.uniform(15, 45))
    skin = frames.mean() * random.uniform(0.6, 1.3) * (1 + 0.12 * fingers)
    edges = 0.6 - random.uniform(0.5, 1.1) * _swell(len(frames), random)
    cover = np.clip((along + 0.04 * fingers - edges[:, None, None]) * 20, 0, 1)
    covered: Floats = (frames + (skin - frames) * cover).astype(np.float32)
    return covered
