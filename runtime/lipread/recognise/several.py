"""Notice a clip that holds more than the one word or phrase that it is read as."""

from collections.abc import Sequence

from lipread.recognise.reading import Reading
from lipread.segment.clip import BoundsError

ROOM_FOR_SEVERAL_S = 3.2
"""A shorter clip is not searched, since that doubles the work after the face stage."""
_MOST_STRAYS = 3
"""Reaching for the camera's button, before and after, is no reason to refuse a word."""


def refuse_several(readings: Sequence[Reading], whole: Reading) -> None:
    """`readings` are those of the clip as a stream, and `whole` that of the clip as one."""
    words = [reading for reading in readings if reading.word is not None]
    # Both halves of a phrase with a halt may be read as that phrase.
    are_halves = len(words) == 2 and all(
        one.word == whole.word and _overlap(one, whole) for one in words
    )
    if (len(words) > 1 and not are_halves) or len(readings) > _MOST_STRAYS + 1:
        raise BoundsError(
            f"this holds several words or phrases ({len(readings)}), and not one",
            "give --start and --end, or use --chain or `lipread listen`",
        )


def _overlap(one: Reading, other: Reading) -> bool:
    return (one.start or 0) < (other.end or 0) and (other.start or 0) < (one.end or 0)
