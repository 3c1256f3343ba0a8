"""Drawn mouths with exact timing, for the tests of the gate and of what is built on it."""

import functools

import numpy as np

from lipread.drawn import Speaker
from lipread.face.mouths import MouthOnly
from lipread.segment.gate import Gate
from lipread.segment.utterance import Utterance
from lipread.video.frames import Frame

FPS = 25


@functools.cache
def word(text="one", seed=1, fps=FPS):
    """The images of a word said by a head that keeps still, with hardly any rest."""
    take = Speaker(seed, sway=0).say(text, rest_s=0.001)
    images = [frame.image for frame in take.frames(fps, mouth=True, noise=0)]
    return [*images, images[0]]


def rest(seconds, seed=1, fps=FPS):
    return word(seed=seed)[:1] * round(seconds * fps)


def padded(images, seconds=1.0, fps=FPS):
    count = round(seconds * fps)
    return images[:1] * count + images + images[-1:] * count


def noisy(images, deviation, gain=1.0):
    random = np.random.default_rng(0)
    return [
        np.clip(gain * image + random.normal(0, deviation, (*image.shape[:2], 1)), 0, 255).astype(
            np.uint8
        )
        for image in images
    ]


def frames_of(images, fps=FPS, start_s=0.0):
    return [Frame(start_s + index / fps, image) for index, image in enumerate(images)]


def mouths_of(images, fps=FPS):
    return [MouthOnly().find(frame) for frame in frames_of(images, fps)]


def found(mouths, **options):
    gate = Gate(**options)
    return [each for mouth in mouths for each in gate.push(mouth)] + gate.flush()


def heard(mouths, **options):
    return [each for each in found(mouths, **options) if isinstance(each, Utterance)]


def bounds(utterance):
    return utterance.start_s, utterance.end_s
