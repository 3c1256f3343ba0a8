"""What a file's own bytes say about it, which the decoder does not tell."""

from pathlib import Path
from typing import BinaryIO

HEAD_BYTES = 512

_MATROSKA_MAGIC = b"\x1a\x45\xdf\xa3"
_MATROSKA_SEGMENT_WITH_LONG_SIZE = b"\x18\x53\x80\x67\x01"
_MATROSKA_UNKNOWN_SIZE = b"\xff" * 7
_MPEG_START = b"\0\0"  # MP4, MOV, MPG, and raw H.264 and HEVC.
_ASF_MAGIC, _MXF_MAGIC = b"\x30\x26\xb2\x75", b"\x06\x0e\x2b\x34"
_JPEG_MAGIC = b"\xff\xd8\xff"  # Also raw Motion JPEG.
_VIDEO_MAGIC = (
    *(_MPEG_START, _MATROSKA_MAGIC, _ASF_MAGIC, _MXF_MAGIC, _JPEG_MAGIC),
    *(b"RIFF", b"FLV", b"OggS", b"GIF8", b"YUV4MPEG2", b"DKIF"),
)


def starts_like_video(head: bytes) -> bool:
    """Judge a file's first HEAD_BYTES.

    FFmpeg would also open a playlist, whatever its name, and then the files that it lists.
    """
    is_transport_stream = head[0:377:188] == b"GGG" or head[4:389:192] == b"GGG"
    # FFmpeg looks for a playlist behind an ID3 tag too.
    return not head.startswith(b"ID3") and (
        head.startswith(_VIDEO_MAGIC) or head[4:8] in (b"mdat", b"moov") or is_transport_stream
    )


def is_cut_off(path: Path) -> bool:
    """The decoder ends quietly either way, but the common containers state their own length."""
    with path.open("rb") as file:
        return _stated_length(file) > path.stat().st_size


def _stated_length(file: BinaryIO) -> int:
    """In bytes; 0 where the container does not say."""
    head = file.read(HEAD_BYTES)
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
