"""Measure a bundle on clips, with its int8 network, through the runtime."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lipread.common.errors import LipreadError
from lipread.recognise.reading import Reading
from lipread.recognise.recogniser import ModelRecogniser
from lipread.recognise.words.bundle import Bundle
from lipread.recognise.words.network import WordNetwork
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
    """For "seen" and "unseen" speakers, as far as each has clips."""
    left_out: int
    """Clips that the bundle was trained, calibrated or tuned on."""
    other_words: Proportion
    """Clips of words that are not active, and how many were reported as an active word."""

    def to_json(self) -> dict[str, Any]:
        parts = [score.accuracy for score in self.scores.values()]
        overall = Proportion(sum(part.hits for part in parts), sum(part.count for part in parts))
        return {
            "accuracy": overall.share,
            "interval": overall.interval,
            "clips": overall.count,
            "speakers": {
                group: {name: share.to_json() for name, share in vars(score).items()}
                for group, score in self.scores.items()
            },
            "left_out": self.left_out,
            "other_words_accepted": self.other_words.to_json(),
        }

    def __str__(self) -> str:
        lines = []
        for group, score in self.scores.items():
            lines += [
                f"Accuracy on {group} speakers: {score.accuracy}",
                f"  answered at the bundle's threshold: {score.answered}",
                f"  right when answered: {score.right_when_answered}",
            ]
        if self.other_words.count:
            lines.append(f"Other words taken for an active one: {self.other_words}")
        if self.left_out:
            lines.append(f"Left out: {self.left_out} clips that the bundle has learnt from.")
        return "\n".join(lines)


def evaluate_bundle(
    bundle: Bundle, samples: Sequence[Sample], words: Sequence[str] | None = None
) -> Evaluation:
    vocabulary = ModelRecogniser(WordNetwork(bundle), words)
    provenance = Provenance.from_bundle(bundle)
    fresh = [sample for sample in samples if not provenance.has_seen(sample)]
    tested = [sample for sample in fresh if sample.clip.word in vocabulary.words]
    if not fresh:
        raise LipreadError("the bundle has learnt from all of these clips; test it on new ones")
    if not tested:
        raise LipreadError(
            f"no new clip is of an active word ({', '.join(vocabulary.words)}); see --words"
        )
    scores = {}
    for group, is_seen in (("seen", True), ("unseen", False)):
        if clips := [s for s in tested if knows_speaker(bundle, s.clip.speaker) == is_seen]:
            readings = [vocabulary.read(sample.utterance()) for sample in clips]
            scores[group] = Score.from_readings(readings, [sample.clip.word for sample in clips])
    others = (sample for sample in fresh if sample.clip.word not in vocabulary.words)
    accepted = Proportion.from_outcomes(vocabulary.read(s.utterance()).word for s in others)
    return Evaluation(scores, len(samples) - len(fresh), accepted)
