"""The second paper's splits: shares of the clips, drawn at random. Ours adds unseen speakers."""

from collections.abc import Sequence

import numpy as np

from lipread_train.data.provenance import clip_key
from lipread_train.data.samples import Sample
from lipread_train.data.splits import Split

SHARES = (80, 70, 60, 50)
UNSEEN = "unseen"


def share_splits(samples: Sequence[Sample], seeds: int) -> dict[str, list[Split]]:
    """By row of the table: a split for each seed, or for each speaker who is held out."""
    rows = {
        str(share): [_by_share(samples, share / 100, seed) for seed in range(seeds)]
        for share in SHARES
    }
    held_out = [
        _testing_on(samples, {sample for sample in samples if sample.clip.speaker == speaker})
        for speaker in sorted({sample.clip.speaker for sample in samples})
    ]
    if all(len({sample.clip.word for sample in split.train}) > 1 for split in held_out):
        rows[UNSEEN] = held_out
    return rows


def _by_share(samples: Sequence[Sample], share: float, seed: int) -> Split:
    random = np.random.default_rng([seed, round(100 * share)])
    test = set()
    for word in sorted({sample.clip.word for sample in samples}):
        takes = sorted((sample for sample in samples if sample.clip.word == word), key=clip_key)
        trained = max(1, min(round(share * len(takes)), len(takes) - 1))
        test |= {takes[index] for index in random.permutation(len(takes))[trained:]}
    return _testing_on(samples, test)


def _testing_on(samples: Sequence[Sample], test: set[Sample]) -> Split:
    return Split([s for s in samples if s not in test], [], [s for s in samples if s in test])
