"""Read a file, and write a video of what the reader saw."""

from pathlib import Path

from lipread.common.errors import LipreadError
from lipread.face.overlay import draw_overlay
from lipread.reader import LipReader
from lipread.recognise.reading import Reading
from lipread.segment.clip import Timing, clip_frames
from lipread.video.writing import write_video

_MARK = b"\0\0\0\x17freelipread preview"
"""An MP4 box that players skip. Only a file that ends in it is ever overwritten."""


def read_with_preview(
    reader: LipReader, path: Path, timing: Timing, mouth: bool, preview: Path
) -> Reading:
    if preview.exists() and (
        not _is_preview(preview) or (path.exists() and preview.samefile(path))
    ):
        raise LipreadError(f"the preview would overwrite {preview}; give it another name")
    clip = reader.clip(path, timing, mouth)
    mouths, utterance, reading = clip.mouths, clip.utterance, clip.reading

    # Decoding a second time costs less than holding every frame until the word is known.
    pictures = (
        draw_overlay(
            frame.image,
            seen,
            speaking=bool(utterance and utterance.start_s <= frame.time_s <= utterance.end_s),
            caption=str(reading),
        )
        for frame, seen in zip(clip_frames(path, timing), mouths, strict=False)
    )
    duration_s = mouths[-1].time_s - mouths[0].time_s
    fps = round((len(mouths) - 1) / duration_s, 2) if duration_s else 1
    write_video(preview, pictures, fps, trailer=_MARK)
    return reading


def _is_preview(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - len(_MARK)))
        return file.read() in (_MARK, b"")
