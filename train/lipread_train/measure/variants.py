"""Does ordinary video give the same word as the clean clip?

python -m lipread_train.measure.variants GRID [--clips N] [--kind TEXT]
"""

import itertools
import math
import tempfile
from collections import defaultdict
from pathlib import Path

import click

from lipread import LipReader, LipreadError
from lipread.cli.common import model_option
from lipread.common.numbers import DIGITS
from lipread_train.data.clips import Clip
from lipread_train.data.layouts import list_clips
from lipread_train.data.splits import sentence_side
from lipread_train.measure.tables import print_table
from lipread_train.measure.variant_kinds import CLEAN, VARIANTS, Variant, make_variant
from lipread_train.statistics import Proportion

_GRID_FPS = 25
_MARGIN_S = 0.28


def held_out_digits(grid: Path) -> list[Clip]:
    """The speakers take turns, so that the first few clips are not all of one."""
    by_speaker = defaultdict(list)
    for clip in list_clips(grid).clips:
        if clip.word in DIGITS and sentence_side(clip.path.stem) == "test":
            by_speaker[clip.speaker].append(clip)
    return [clip for turn in itertools.zip_longest(*by_speaker.values()) for clip in turn if clip]


def top_word(reader: LipReader, clip: Clip, variant: Variant) -> str | LipreadError | None:
    """Only the digit and a margin are encoded, which keeps 4K affordable."""
    assert clip.start_s is not None and clip.end_s is not None
    cut_s = max(0, math.floor((clip.start_s - _MARGIN_S) * _GRID_FPS)) / _GRID_FPS
    start_s, end_s = (bound - cut_s + variant.delay_s for bound in (clip.start_s, clip.end_s))
    with tempfile.TemporaryDirectory() as folder:
        path = make_variant(clip.path, variant, Path(folder), cut_s, clip.end_s + _MARGIN_S - cut_s)
        try:
            candidates = reader.read(path, start_s, end_s, fps=variant.fps).candidates
        except LipreadError as error:
            return error
    return candidates[0].word if candidates else None


def _row(reader: LipReader, clips: list[Clip], variant: Variant) -> tuple[object, ...]:
    words = [top_word(reader, clip, variant) for clip in clips]
    kept = Proportion.from_outcomes(w == c.word for w, c in zip(words, clips, strict=True))
    refused = sum(isinstance(word, LipreadError) for word in words)
    met = "yes" if kept.share >= variant.least_share else "NO"
    return variant.name, kept, refused, f"{variant.least_share:.0%}", met


@click.command(help="Read FFmpeg's variants of held-out digits that are read rightly when clean.")
@click.argument("grid", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--clips", "count", type=click.IntRange(1), default=40, show_default=True)
@click.option("--kind", default="", metavar="TEXT", help="Only the kinds with TEXT in their name.")
@model_option
def main(grid: Path, count: int, kind: str, model: Path | None) -> None:
    reader = LipReader(model)
    right = (clip for clip in held_out_digits(grid) if top_word(reader, clip, CLEAN) == clip.word)
    clips = list(itertools.islice(right, count))
    rows = (_row(reader, clips, variant) for variant in VARIANTS if kind in variant.name)
    print_table(("Kind", "Still read rightly", "Refused", "Target", "Met"), rows)


if __name__ == "__main__":
    main()
