"""Tell a file that was cut off from one that is merely short.

The decoder ends quietly either way, and frame counts are too unreliable to compare with. But the
common containers state their own length.
"""

from pathlib import Path
from typing import BinaryIO

_MATROSKA_MAGIC = b"\x1a\x45\xdf\xa3"
_MATROSKA_SEGMENT_WITH_LONG_SIZE = b"\x18\x53\x80\x67\x01"
_MATROSKA_UNKNOWN_SIZE = b"\xff" * 7


def is_cut_off(path: Path) -> bool:
    with path.open("rb") as file:
        return _stated_length(file) > path.stat().st_size


def _stated_length(file: BinaryIO) -> int:
    """In bytes; 0 where the container does not say."""
    head = file.read(128)
    if head[4:8] == b"ftyp":
        return _end_of_mp4_media(file)
    if head.startswith(b"RIFF") and head[4:8] != b"\xff" * 4:
        return int.from_bytes(head[4:8], "little") + 8
    if head.startswith(_MATROSKA_MAGIC):
        before, marker, after = head.partition(_MATROSKA_SEGMENT_WITH_LONG_SIZE)
        if marker and after[:7] != _MATROSKA_UNKNOWN_SIZE:
            return len(before + marker) + 7 + int.from_bytes(after[:7])
    return 0


def _end_of_mp4_media(file: BinaryIO) -> int:
    """Only media boxes count, since phones append trailers that are not boxes at all."""
    media_end = offset = 0
    length = file.seek(0, 2)
    while offset + 8 <= length:
        file.seek(offset)
        header = file.read(16)
        size = int.from_bytes(header[:4])
        if size == 1:
            size = int.from_bytes(header[8:])
        if size < 8:
            break
        offset += size
        if header[4:8] == b"mdat":
            media_end = offset
    return media_end
