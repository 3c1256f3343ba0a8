"""Takes for the tests: drawn ones to learn from, and noise where only the bytes matter."""

import functools

import numpy as np

from lipread.drawn import Speaker
from lipread.face.mouths import MouthOnly
from lipread.segment.utterance import Utterance

SPEAKER = Speaker(seed=3)
WORDS = ("water", "help me", "seven")


@functools.cache
def said(word, take=0, pace=1.0):
    spoken = SPEAKER.say(word, take=take, rest_s=0.25, pace=pace)
    mouths = map(MouthOnly().find, spoken.frames(fps=20, mouth=True))
    return Utterance.from_mouths(mouths, spoken.spans[0].start_s, spoken.spans[0].end_s)


def noise(seed, frames=4):
    crops = np.random.default_rng(seed).integers(256, size=(frames, 64, 80), dtype=np.uint8)
    return Utterance(100 + np.arange(frames) / 25, crops, 100.0, 100 + (frames - 1) / 25)


def teach(profile, words=WORDS, takes=3):
    for take in range(takes):
        for word in words:
            profile.add(word, said(word, take))
    return profile


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def contents(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
