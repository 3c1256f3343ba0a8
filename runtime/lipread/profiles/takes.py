"""One take as the bytes of a file."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from lipread.common.errors import LipreadError
from lipread.face.mouths import CROP_SIZE_WH
from lipread.profiles.names import checked_word
from lipread.segment.utterance import Utterance

MAX_TAKE_S = 12.0
"""A phrase of 8 s, with room for its context."""
MAX_TAKE_BYTES = 8 << 20
CONFIRMED_MARK = "-confirmed"


class DamagedTakeError(LipreadError):
    pass


def is_confirmed(take: str) -> bool:
    """Whether the take with this id came from an answer in use, and not from teaching."""
    return take.endswith(CONFIRMED_MARK)


def encode_take(word: str | None, utterance: Utterance) -> bytes:
    """`word` is None for an example of what to ignore."""
    try:
        _check(utterance)
    except ValueError as error:
        raise LipreadError(f"this cannot be a take: {error}") from None
    # Times start at 0: a camera's clock would tell when the user spoke.
    zero_s = utterance.times_s[0]
    buffer = io.BytesIO()
    np.savez(
        buffer,
        word=np.frombuffer((word or "").encode(), np.uint8),
        crops=utterance.crops,
        times_s=utterance.times_s - zero_s,
        bounds_s=np.array([utterance.start_s, utterance.end_s]) - zero_s,
    )
    return buffer.getvalue()


def decode_word(file: Path | BinaryIO) -> str | None:
    with _arrays(file) as arrays:
        word = arrays["word"].tobytes().decode()
        return checked_word(word) if word else None


def decode_utterance(file: Path | BinaryIO) -> Utterance:
    with _arrays(file) as arrays:
        start_s, end_s = map(float, arrays["bounds_s"])
        utterance = Utterance(arrays["times_s"].astype(float), arrays["crops"], start_s, end_s)
        _check(utterance)
        return utterance


@contextmanager
def _arrays(file: Path | BinaryIO) -> Iterator[Any]:
    try:
        with np.lib.npyio.NpzFile(file) as arrays:  # type: ignore[arg-type]
            members = arrays.zip.infolist()  # type: ignore[union-attr]
            if sum(member.file_size for member in members) > MAX_TAKE_BYTES:
                raise ValueError("it is too large")
            yield arrays
    except (FileNotFoundError, PermissionError, MemoryError):
        raise
    except Exception as error:  # numpy's header parser alone raises half a dozen kinds.
        raise DamagedTakeError(str(error)) from error


def _check(utterance: Utterance) -> None:
    times_s, crops = utterance.times_s, utterance.crops
    if crops.dtype != np.uint8 or crops.shape != (*times_s.shape, *CROP_SIZE_WH[::-1]):
        raise ValueError("it does not hold one mouth crop for each time")
    if times_s.ndim != 1 or len(times_s) < 2 or not np.all(np.diff(times_s) > 0):
        raise ValueError("it needs two frames or more, in order")
    if not max(utterance.start_s, times_s[0]) < min(utterance.end_s, times_s[-1]):
        raise ValueError("no frame lies within its bounds")
    span_s = max(utterance.end_s, times_s[-1]) - min(utterance.start_s, times_s[0])
    if not span_s <= MAX_TAKE_S or crops.nbytes > 0.9 * MAX_TAKE_BYTES:
        raise ValueError(f"it is longer than {MAX_TAKE_S:.0f} s; a take is one word or phrase")
