"""The GRID corpus: sentences of six words, each with an alignment file."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from lipread.common.errors import LipreadError
from lipread_train.data.clips import Clip, Listing, Skipped

_UNITS_PER_S = 25_000
_PAUSES = ("sil", "sp")
_SPEAKER_FOLDER = re.compile(r"s\d+(?![^\W_])")
_SENTENCE_NAME = re.compile(r"[blps][bgrw][abiw][a-z][1-9z][anps]")


def are_sentences(videos: Sequence[Path]) -> bool:
    """Without this, GRID with its alignments missing would pass for <word>/<clip> folders."""
    return bool(videos) and all(
        _SENTENCE_NAME.fullmatch(video.stem) and _SPEAKER_FOLDER.match(video.parent.name)
        for video in videos
    )


def list_sentences(root: Path, videos: Sequence[Path], alignments: Mapping[str, Path]) -> Listing:
    """`alignments` go by the sentence's name, since the corpus files some under other speakers."""
    listing = Listing()
    for video in videos:
        try:
            if video.stem not in alignments:
                raise LipreadError(f"there is no {video.stem}.align for it")
            speaker = _speaker(root, video)
            listing.clips.extend(
                Clip(video, word, speaker, start_s, end_s, in_sentence=True)
                for word, start_s, end_s in read_alignment(alignments[video.stem])
            )
        except LipreadError as error:
            listing.skipped.append(Skipped(video, str(error)))
    return listing


def read_alignment(path: Path) -> list[tuple[str, float, float]]:
    """Each word, with its start and end in seconds."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        words = [
            (word, int(start) / _UNITS_PER_S, int(end) / _UNITS_PER_S)
            for start, end, word in filter(None, map(str.split, lines))
            if word not in _PAUSES
        ]
    except (OSError, ValueError, OverflowError) as error:
        raise LipreadError(f"{path.name} is not lines of 'start end word'") from error
    if not words or not all(0 <= start_s < end_s for _, start_s, end_s in words):
        raise LipreadError(f"{path.name} has no words, or one that does not end after it starts")
    return words


def _speaker(root: Path, video: Path) -> str:
    """The archives unpack to s1/, s1/video/mpg_6000/ or s1.mpg_vcd/, depending on their source."""
    folders = (*reversed(video.parts[len(root.parts) : -1]), root.resolve().name)
    numbered = filter(None, map(_SPEAKER_FOLDER.match, folders))
    return next((match[0] for match in numbered), folders[0])
