"""Which clips may judge a bundle, and which may calibrate the networks made to compare with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lipread.recognise.words.bundle import Bundle
from lipread_train.data.provenance import Provenance, knows_speaker
from lipread_train.data.samples import Sample
from lipread_train.training.bundling import calibration_samples, recipe_of

_BORROWED_SHARE = 1 / 3


@dataclass(frozen=True)
class Selection:
    test: list[Sample]
    calibration: list[Sample]
    """Any first few of these are spread over the speakers."""
    borrowed: bool
    """Whether `calibration` is a part of `test`, for want of clips that were trained on."""
    learnt_from: int
    unknown: list[Sample]
    """Of words that the bundle does not know."""
    negatives: list[Sample]
    trained_speakers: frozenset[str]

    @classmethod
    def from_samples(cls, bundle: Bundle, samples: Sequence[Sample]) -> "Selection":
        provenance, known = Provenance.from_bundle(bundle), set(bundle.words)
        fresh = [sample for sample in samples if not provenance.has_seen(sample)]
        test = [sample for sample in fresh if sample.clip.word in known]
        seed = recipe_of(bundle).seed
        trained = [s for s in samples if s.clip.word and provenance.was_trained_on(s)]
        calibration = calibration_samples(trained, seed)
        if borrowed := not calibration:
            calibration = calibration_samples(test, seed)[: int(_BORROWED_SHARE * len(test))]
        return cls(
            test,
            calibration,
            borrowed,
            len(samples) - len(fresh),
            [sample for sample in fresh if sample.clip.word and sample.clip.word not in known],
            [sample for sample in fresh if not sample.clip.word],
            frozenset(s.clip.speaker for s in test if knows_speaker(bundle, s.clip.speaker)),
        )

    def standing(self, speaker: str) -> str:
        if not speaker:
            return "not named"
        return "seen" if speaker in self.trained_speakers else "unseen"

    def to_json(self) -> dict[str, Any]:
        standings = sorted({self.standing(sample.clip.speaker) for sample in self.test})
        return {
            "tested": len(self.test),
            "speakers": " and ".join(standings),
            "left_out_as_learnt_from": self.learnt_from,
            "left_out_as_unknown_words": len(self.unknown),
            "unknown_words": sorted({sample.clip.word for sample in self.unknown}),
            "negatives": len(self.negatives),
        }
