"""Divide a data set for training, validation and testing, by recording."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lipread.common.errors import LipreadError, WrongCallError
from lipread.common.words import word_key
from lipread_train.data.provenance import clip_key
from lipread_train.data.samples import Sample

_TEST_SHARE, _VALIDATION_SHARE = 0.10, 0.05
_FEWEST_TO_TEST, _FEWEST_TO_VALIDATE = 3, 9
"""Takes of a word. With fewer, training needs them all."""
_MOST_CLIPS_IN_A_SENTENCE = 12


class Negatives(NamedTuple):
    train: Sequence[Sample] = ()
    validation: Sequence[Sample] = ()
    test: Sequence[Sample] = ()


@dataclass(frozen=True)
class Split:
    train: list[Sample]
    validation: list[Sample]
    test: list[Sample]
    negatives: Negatives = field(default_factory=Negatives)

    def units(self, samples: Sequence[Sample]) -> frozenset[str]:
        """The names of the recordings, or clips of a long one, that `samples` were split as."""
        units = _units([*self.train, *self.validation, *self.test])
        return frozenset(units[sample] for sample in samples)


def sentence_side(name: str) -> str:
    """Where a GRID sentence goes. Its name decides, so the sides hold as speakers are added."""
    lot = int(hashlib.sha256(name.encode()).hexdigest(), 16) % 100
    if lot < round(100 * _TEST_SHARE):
        return "test"
    return "validation" if lot < round(100 * (_TEST_SHARE + _VALIDATION_SHARE)) else "train"


def split_samples(
    samples: Sequence[Sample],
    negatives: Sequence[Sample] = (),
    *,
    hold_out: Sequence[str] = (),
    test_files: str | None = None,
) -> Split:
    """Test on the `hold_out` speakers, on files that match `test_files`, or else on a tenth."""
    speakers = sorted({sample.clip.speaker for sample in samples} - {""})
    spellings = {word_key(speaker): speaker for speaker in speakers}
    hold_out = [spellings.get(word_key(name), name) for name in hold_out]
    if missing := [speaker for speaker in hold_out if speaker not in speakers]:
        known = ", ".join(speakers) or "none, as the data has no speaker folders"
        raise WrongCallError(f"there is no speaker {missing[0]!r} to hold out; speakers: {known}")
    chosen = {
        sample
        for sample in (*samples, *negatives)
        if sample.clip.speaker in hold_out or (test_files and sample.clip.path.match(test_files))
    }
    if test_files and not chosen:
        raise WrongCallError(f"no file matches {test_files!r}")
    rest = [sample for sample in samples if sample not in chosen]
    if all(sample.clip.in_sentence for sample in samples):
        sides = {sample: sentence_side(sample.clip.path.stem) for sample in rest}
        # These sentences stay out of training even so, for whoever tests on them later.
        sides = {sample: side for sample, side in sides.items() if side != "test" or not chosen}
    else:
        sides = _sides_by_word(rest, with_test=not chosen)
    sides |= dict.fromkeys(chosen, "test")
    train, validation, test = (
        [sample for sample in samples if sides.get(sample) == side]
        for side in ("train", "validation", "test")
    )
    if len({sample.clip.word for sample in train}) < 2:
        raise LipreadError("training needs clips of at least two words, besides those held out")
    return Split(train, validation, test, _split_negatives(negatives, chosen))


def _split_negatives(negatives: Sequence[Sample], chosen: set[Sample]) -> Negatives:
    """A quarter validate, since the threshold rests on them."""
    if not (tested := chosen.intersection(negatives)):
        sides = _sides_by_word(negatives, with_test=True)
        tested = {sample for sample in negatives if sides[sample] == "test"}
    rest = sorted((sample for sample in negatives if sample not in tested), key=clip_key)
    trained = [sample for index, sample in enumerate(rest) if index % 4 != 3]
    return Negatives(trained, rest[3::4], [sample for sample in negatives if sample in tested])


def _units(samples: Sequence[Sample]) -> dict[Sample, str]:
    """A sentence stays on one side. A long session of takes would leave nothing for the other."""
    counts = Counter(sample.digest for sample in samples)
    return {
        sample: sample.digest
        if counts[sample.digest] <= _MOST_CLIPS_IN_A_SENTENCE
        else clip_key(sample)
        for sample in samples
    }


def _sides_by_word(samples: Sequence[Sample], *, with_test: bool) -> dict[Sample, str]:
    units = _units(samples)
    words_in: dict[str, list[str]] = defaultdict(list)
    speaker_of = {}
    for sample in samples:
        words_in[units[sample]].append(sample.clip.word)
        speaker_of[units[sample]] = sample.clip.speaker
    totals = Counter(sample.clip.word for sample in samples)
    # The order follows the content and not the seed, so that every run has the same test.
    order = _speakers_in_turn(sorted(words_in), words_in, speaker_of)
    sides: dict[str, str] = {}
    quotas = {
        "test": {
            word: max(1, round(_TEST_SHARE * total))
            for word, total in totals.items()
            if with_test and total >= _FEWEST_TO_TEST
        },
        "validation": {
            word: math.ceil(_VALIDATION_SHARE * total)
            for word, total in totals.items()
            if total >= _FEWEST_TO_VALIDATE
        },
    }
    for side, quota in quotas.items():
        wanted = Counter(quota)
        for unit in order:
            if unit not in sides and all(wanted[word] > 0 for word in words_in[unit]):
                sides[unit] = side
                wanted.subtract(words_in[unit])
    return {sample: sides.get(units[sample], "train") for sample in samples}


def _speakers_in_turn(
    units: list[str], words_in: dict[str, list[str]], speaker_of: dict[str, str]
) -> list[str]:
    """Every speaker's first take of a word comes before anyone's second."""
    taken: Counter[tuple[str, str]] = Counter()
    turns = []
    for unit in units:
        key = speaker_of[unit], words_in[unit][0]
        turns.append(taken[key])
        taken[key] += 1
    return [units[index] for index in np.argsort(turns, kind="stable")]
