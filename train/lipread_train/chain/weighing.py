"""Weigh the two networks against each other, on speakers and words that neither has seen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from lipread.common.arrays import Floats, Ints
from lipread.common.numbers import DIGITS
from lipread.recognise.words.confidence import Thresholds
from lipread.recognise.words.network import WordNetwork
from lipread.segment.utterance import Utterance
from lipread_train.data.sentences import GridSentence

_SHARES_IN_USE = (0.6, 0.1, 0.3)
"""Digits, GRID's other words and other talk: what confidence is calibrated for."""
_RIGHT_WHEN_ANSWERED, _TALK_ACCEPTED = 0.93, 0.015
_LEAST_PERCENT = 50


@dataclass(frozen=True)
class Opinions:
    """Each is (utterance, 2, class): the word network's logits, then the chain network's fits."""

    digits: Floats
    said: Ints
    """Which digit each was."""
    others: Floats
    talk: Floats
    active: list[int]

    @classmethod
    def from_folds(
        cls, folds: Sequence[tuple[WordNetwork, Sequence[GridSentence]]], talk: Sequence[Utterance]
    ) -> "Opinions":
        """Each network comes with the sentences that it has not seen. They share out the talk."""
        digits, said, others, of_talk = [], [], [], []
        for number, (network, sentences) in enumerate(folds):
            for sentence in sentences:
                for word, start_s, end_s in sentence.words:
                    opinion = _of(network, [Utterance.from_mouths(sentence.mouths, start_s, end_s)])
                    if word in DIGITS:
                        digits += opinion
                        said.append(DIGITS.index(word))
                    else:
                        others += opinion
            of_talk += _of(network, talk[number :: len(folds)])
        active = [network.bundle.words.index(digit) for digit in DIGITS]
        return cls(np.array(digits), np.array(said), np.array(others), np.array(of_talk), active)

    def confidences(self, opinions: Floats, weight: float, thresholds: Thresholds) -> Floats:
        return thresholds.confidences(opinions[:, 0] + weight * opinions[:, 1], self.active)

    def best_settings(self) -> tuple[float, Thresholds]:
        """Calibrate the confidence, then take the lowest threshold that is safe enough."""
        fitted = minimize(
            lambda x: self._log_loss(x[0], Thresholds(0, *x[1:])),
            [1, 1, 0, 0],
            bounds=[(0, 10), (0.3, 5), (-6, 6), (-10, 10)],
        )
        weight, *settings = (round(float(value), 2) for value in fitted.x)
        digits, talk = (
            self.confidences(each, weight, Thresholds(0, *settings))
            for each in (self.digits, self.talk)
        )
        right = digits.argmax(axis=1) == self.said
        for percent in range(_LEAST_PERCENT, 100):
            answered, accepted = (each.max(axis=1) >= percent / 100 for each in (digits, talk))
            is_right_enough = right[answered].sum() >= _RIGHT_WHEN_ANSWERED * answered.sum()
            if is_right_enough and accepted.mean() <= _TALK_ACCEPTED:
                break
        return weight, Thresholds(percent / 100, *settings)

    def _log_loss(self, weight: float, thresholds: Thresholds) -> float:
        digits, others, talk = (
            self.confidences(each, weight, thresholds)
            for each in (self.digits, self.others, self.talk)
        )
        chances = digits[np.arange(len(digits)), self.said], 1 - others.sum(1), 1 - talk.sum(1)
        return float(np.dot(_SHARES_IN_USE, [-np.log(p + 1e-4).mean() for p in chances]))


def _of(network: WordNetwork, utterances: Iterable[Utterance]) -> list[Floats]:
    return [np.array([network(each).logits, network.fits(each)], float) for each in utterances]
