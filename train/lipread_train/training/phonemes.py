"""The sounds of GRID's words, grouped by how they look, as a target for each key frame.

A word label says one thing about a clip. These say something about every frame, and are shared
between words, so the few speakers besides s1 teach far more.
"""

from collections.abc import Sequence

import numpy as np

from lipread.common.arrays import Floats, Ints
from lipread_train.data.samples import Sample

# A letter a look. P: p b m. F: f v. H: th. T: t d n. S: s z. C: ch j. K: k g. L, R, W and Y as
# written. Vowels: i (see), I (bin), e (red), a (at), A (are), u (two), o (four), E (soon, again).
_LOOKS = "-PFHTSCKLRWYiIeaAuoE"
_WORDS = {
    "bin": "PIT", "lay": "LeI", "place": "PLeIS", "set": "SeT",
    "blue": "PLu", "green": "KRiT", "red": "ReT", "white": "WAIT",
    "at": "aT", "by": "PAI", "in": "IT", "with": "WIH",
    "again": "EKeeT", "now": "TAAu", "please": "PLiiS", "soon": "SuuT",
    "zero": "SIRou", "one": "WAT", "two": "Tuu", "three": "HRi", "four": "Foo",
    "five": "FAIF", "six": "SIKS", "seven": "SeFET", "eight": "eIT", "nine": "TAIT",
    "a": "eI", "b": "Pi", "c": "Si", "d": "Ti", "e": "i", "f": "eF", "g": "Ci", "h": "eIC",
    "i": "AI", "j": "CeI", "k": "KeI", "l": "eL", "m": "eP", "n": "eT", "o": "Eu", "p": "Pi",
    "q": "KYu", "r": "A", "s": "eS", "t": "Ti", "u": "Yu", "v": "Fi", "x": "eKS", "y": "WAI",
    "z": "SeT",
}  # fmt: skip

LOOK_COUNT = len(_LOOKS)
REST, UNKNOWN = 0, -1


def is_known(word: str) -> bool:
    return word in _WORDS


def looks_of(word: str) -> list[int]:
    return [_LOOKS.index(sound) for sound in _WORDS[word]]


def shares_of_places(progress: Floats, count: int, blur: float) -> Floats:
    """For each progress from 0 to 1, its shares of `count` places in a row. `blur` is in places."""
    distances = (progress[:, None] * count - 0.5 - np.arange(count)) / blur
    nearness = np.exp(-0.5 * np.minimum(distances**2, 30))
    shares: Floats = nearness / nearness.sum(axis=1, keepdims=True)
    return shares


def looks_at(times_s: Floats, sentence: Sequence[Sample], withheld: Sequence[str]) -> Ints:
    """The look at each time, with each word's span shared equally among its sounds."""
    looks = np.full(len(times_s), REST)
    for sample in sentence:
        progress = (times_s - sample.start_s) / (sample.end_s - sample.start_s)
        inside = (progress >= 0) & (progress < 1)
        if sample.clip.word in withheld:
            looks[inside] = UNKNOWN
        elif inside.any():
            sounds = np.array(looks_of(sample.clip.word))
            looks[inside] = sounds[(progress[inside] * len(sounds)).astype(int)]
    return looks
