"""The models that stand in for the shipped one on speakers and words that it has never seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from lipread.common.arrays import Floats, Ints
from lipread.common.numbers import DIGITS
from lipread.recognise.words.bundle import Bundle
from lipread.recognise.words.confidence import Thresholds
from lipread.recognise.words.network import WordNetwork
from lipread.segment.utterance import Utterance
from lipread_train.data.samples import Sample
from lipread_train.statistics import Proportion

FOLDS = {
    "fold-1": ("s2", "s30"),
    "fold-2": ("s3", "s31"),
    "fold-3": ("s4", "s34"),
    "fold-4": ("s5", "s33"),
}
WITHHELD_WORDS = ("again", "blue", "e", "h", "k", "n", "place", "red", "t", "with")
"""Every fourth of GRID's words that are not digits, in alphabetical order."""

_CLEAR_OF_SPEECH_S = 0.28
_SHARES_IN_USE = (0.6, 0.25, 0.15)
"""Digits, other words and movements that are not speech: what confidence is calibrated for."""
_RIGHT_WHEN_ANSWERED, _OTHERS_ACCEPTED = 0.88, 0.09
"""Stricter than the 85% and 10% that are promised, since a few hundred clips set the threshold."""
_INACTIVE_OFFSETS = (-3.0, -2.5, -2.0, -1.5, -1.0, -0.5, 0.0)
_LEAST_PERCENT = 50


@dataclass(frozen=True)
class Trials:
    """The fold models' logits for the speakers that each was not trained on."""

    digit_logits: Floats
    digits: Ints
    speakers: list[str]
    withheld_logits: Floats
    pause_logits: Floats
    active: list[int]

    @classmethod
    def from_folds(cls, work: Path, samples: Sequence[Sample]) -> "Trials":
        spoken, withheld, pauses = [], [], []
        for name, speakers in FOLDS.items():
            network = WordNetwork(Bundle.from_folder(work / name))
            unseen = [sample for sample in samples if sample.clip.speaker in speakers]
            for sample in unseen:
                if sample.clip.word in DIGITS:
                    spoken.append((sample.clip, network(sample.utterance()).logits))
                elif sample.clip.word in WITHHELD_WORDS:
                    withheld.append(network(sample.utterance()).logits)
            pauses += [network(pause).logits for pause in _closing_pauses(unseen)]
        return cls(
            np.array([logits for _, logits in spoken]),
            np.array([DIGITS.index(clip.word) for clip, _ in spoken]),
            [clip.speaker for clip, _ in spoken],
            np.array(withheld),
            np.array(pauses),
            [network.bundle.words.index(digit) for digit in DIGITS],
        )

    @property
    def right(self) -> Ints:
        outcomes: Ints = self.digit_logits[:, self.active].argmax(axis=1) == self.digits
        return outcomes

    def accepted(self, logits: Floats, thresholds: Thresholds) -> Ints:
        passed: Ints = thresholds.confidences(logits, self.active).max(1) >= thresholds.confidence
        return passed

    def best_thresholds(self) -> Thresholds:
        """Of the settings that are safe enough, the one that answers most digits."""
        candidates = map(self._safe_thresholds, _INACTIVE_OFFSETS)
        return max(candidates, key=lambda each: self.accepted(self.digit_logits, each).sum())

    def _safe_thresholds(self, inactive_offset: float) -> Thresholds:
        """Calibrate the confidence, then take the lowest threshold that is safe enough."""
        fitted = minimize(
            lambda x: self._log_loss(Thresholds(0, x[0], inactive_offset, x[1])),
            [1, 0],
            bounds=[(0.3, 3), (-6, 6)],
        )
        temperature, no_word_offset = (round(float(value), 2) for value in fitted.x)
        for percent in range(_LEAST_PERCENT, 100):
            thresholds = Thresholds(percent / 100, temperature, inactive_offset, no_word_offset)
            answered = self.accepted(self.digit_logits, thresholds)
            if (
                Proportion.from_outcomes(self.right[answered]).share >= _RIGHT_WHEN_ANSWERED
                and self.accepted(self.withheld_logits, thresholds).mean() <= _OTHERS_ACCEPTED
            ):
                break
        return thresholds

    def _log_loss(self, thresholds: Thresholds) -> float:
        digits, withheld, pauses = (
            thresholds.confidences(logits, self.active)
            for logits in (self.digit_logits, self.withheld_logits, self.pause_logits)
        )
        chances = (
            digits[np.arange(len(digits)), self.digits],
            1 - withheld.sum(axis=1),
            1 - pauses.sum(axis=1),
        )
        return float(np.dot(_SHARES_IN_USE, [-np.log(p + 1e-6).mean() for p in chances]))


def _closing_pauses(samples: Sequence[Sample]) -> list[Utterance]:
    last_words = {sample.digest: sample for sample in sorted(samples, key=lambda s: s.end_s)}
    pauses = []
    for sample in last_words.values():
        track = sample.track()
        start_s, end_s = sample.end_s + _CLEAR_OF_SPEECH_S, float(track["time_s"][-1])
        if end_s - start_s > 0.2:
            pauses.append(Utterance(track["time_s"], track["crop"], start_s, end_s))
    return pauses
