"""Keep one of each clip, so that no copy can sit on the other side of a split."""

from collections import defaultdict
from collections.abc import Sequence

from lipread_train.data.clips import Skipped
from lipread_train.data.samples import Sample


def drop_duplicates(samples: Sequence[Sample]) -> tuple[list[Sample], list[Skipped]]:
    """The first of its copies stands for a clip, unless they disagree about the word."""
    copies = defaultdict(list)
    for sample in samples:
        copies[sample.digest, sample.start_s, sample.end_s].append(sample)
    kept, skipped = [], []
    for group in copies.values():
        first, *others = group
        if all(other.clip.word == first.clip.word for other in others):
            kept.append(first)
            skipped += [Skipped(s.clip.path, f"a duplicate of {first.clip.path}") for s in others]
            continue
        for clip in (sample.clip for sample in group):
            rival = next(other.clip for other in group if other.clip.word != clip.word)
            cause = f"labelled {clip.word!r}, but the same clip is {rival.word!r} as {rival.path}"
            skipped.append(Skipped(clip.path, cause))
    return kept, skipped
