"""The GRID corpus: sentences of six words, each with an alignment file."""

from pathlib import Path

from lipread.errors import LipreadError
from lipread_train.data.clips import Clip

DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_UNITS_PER_S = 25_000
_PAUSES = ("sil", "sp")


def sentence_clips(video: Path, alignment: Path) -> list[Clip]:
    try:
        rows = [line.split() for line in alignment.read_text().splitlines() if line.strip()]
        return [
            Clip(
                video,
                word,
                video.parent.name,
                int(start) / _UNITS_PER_S,
                int(end) / _UNITS_PER_S,
                in_sentence=True,
            )
            for start, end, word in rows
            if word not in _PAUSES
        ]
    except (OSError, ValueError) as error:
        raise LipreadError(f"{alignment} is not lines of 'start end word'") from error


def grid_clips(root: Path) -> list[Clip]:
    alignments = {path.stem: path for path in root.rglob("*.align")}
    videos = sorted(root.rglob("*.mp4"))
    return [clip for video in videos for clip in sentence_clips(video, alignments[video.stem])]
