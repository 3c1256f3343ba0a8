"""Measure a bundle or a profile on clips, through the runtime."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lipread.common.errors import LipreadError
from lipread.common.words import word_key
from lipread.recognise.reading import Reading
from lipread.recognise.recogniser import Recogniser
from lipread.recognise.words.bundle import Bundle
from lipread_train.data.provenance import Provenance, knows_speaker
from lipread_train.data.samples import Sample
from lipread_train.statistics import Proportion


@dataclass(frozen=True)
class Score:
    accuracy: Proportion
    """Of the top candidate, whether or not it passed the threshold."""
    answered: Proportion
    right_when_answered: Proportion

    @classmethod
    def from_readings(cls, readings: Sequence[Reading], words: Sequence[str]) -> "Score":
        pairs = list(zip(readings, words, strict=True))
        return cls(
            Proportion.from_outcomes(
                reading.candidates and reading.candidates[0].word == word for reading, word in pairs
            ),
            Proportion.from_outcomes(reading.word for reading in readings),
            Proportion.from_outcomes(r.word == word for r, word in pairs if r.word),
        )


@dataclass(frozen=True)
class Evaluation:
    scores: dict[str, Score]
    """For "seen" and "unseen" speakers, as far as each has clips. A profile has "these"."""
    left_out: int
    """Clips that the bundle was trained, calibrated or tuned on."""
    other_words: Proportion
    """Clips of words that are not active, and how many were reported as an active word."""
    negatives: Proportion

    def to_json(self) -> dict[str, Any]:
        parts = [score.accuracy for score in self.scores.values()]
        overall = Proportion(sum(part.hits for part in parts), sum(part.count for part in parts))
        return {
            "accuracy": overall.share if overall.count else None,
            "interval": overall.interval,
            "clips": overall.count,
            "speakers": {
                group: {name: share.to_json() for name, share in vars(score).items()}
                for group, score in self.scores.items()
            },
            "left_out": self.left_out,
            "other_words_accepted": self.other_words.to_json(),
            "negatives_accepted": self.negatives.to_json(),
        }

    def __str__(self) -> str:
        lines = []
        for group, score in self.scores.items():
            lines += [
                f"Accuracy on {group} speakers: {score.accuracy}",
                f"  answered: {score.answered}",
                f"  right when answered: {score.right_when_answered}",
            ]
        if self.other_words.count:
            lines.append(f"Other words taken for an active one: {self.other_words}")
        if self.negatives.count:
            lines.append(f"Negatives taken for a word: {self.negatives}")
        if self.left_out:
            lines.append(f"Left out: {self.left_out} clips that the bundle has learnt from.")
        return "\n".join(lines)


def evaluate_clips(
    recogniser: Recogniser, samples: Sequence[Sample], bundle: Bundle | None
) -> Evaluation:
    """`samples` may hold negatives. What `bundle` has learnt from is left out."""
    provenance = bundle and Provenance.from_bundle(bundle)
    fresh = [sample for sample in samples if not (provenance and provenance.has_seen(sample))]
    if not fresh:
        raise LipreadError("the bundle has learnt from all of these clips; test it on new ones")
    active = {word_key(word): word for word in recogniser.words}
    groups: dict[str, list[Sample]] = {"seen": [], "unseen": [], "these": []}
    others: list[Sample] = []
    negatives: list[Sample] = []
    for sample in fresh:
        if word_key(sample.clip.word) not in active:
            (others if sample.clip.word else negatives).append(sample)
        elif bundle:
            groups["seen" if knows_speaker(bundle, sample.clip.speaker) else "unseen"].append(
                sample
            )
        else:
            groups["these"].append(sample)
    if len(others) == len(fresh):
        raise LipreadError(
            f"no new clip is of an active word ({', '.join(recogniser.words)}); see --words, or "
            "put clips that should get no answer in a folder named _ignore"
        )

    def read(clips: Sequence[Sample]) -> list[Reading]:
        return [recogniser.read(sample.utterance()) for sample in clips]

    scores = {
        group: Score.from_readings(read(clips), [active[word_key(s.clip.word)] for s in clips])
        for group, clips in groups.items()
        if clips
    }
    accepted = (Proportion.from_outcomes(r.word for r in read(c)) for c in (others, negatives))
    return Evaluation(scores, len(samples) - len(fresh), *accepted)
