"""Weigh the two networks against each other, on speakers and words that neither has seen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from lipread.common.arrays import Floats, Ints
from lipread.common.numbers import DIGITS
from lipread.recognise.words.confidence import Say, Thresholds
from lipread.recognise.words.network import WordNetwork
from lipread.segment.utterance import Utterance
from lipread_train.chain.splicing import digits_both_ways
from lipread_train.data.sentences import GridSentence

_SHARES_IN_USE = (0.6, 0.1, 0.3)
"""Digits, GRID's other speech and other talk: what confidence is calibrated for."""
_RIGHT_WHEN_ANSWERED, _TALK_ACCEPTED = 0.93, 0.015
_LEAST_PERCENT = 50
_CHOICE = 0.7
"""Strangers gain no more from a higher one, and known speakers lose. So it is not fitted."""
_LEAST_NO_WORD_OFFSET = -2.0
"""All that is weighed here is speech, so nothing else keeps a share for smiles and yawns."""


@dataclass(frozen=True)
class Opinions:
    """A row for each utterance: the word network's logits, then the chain network's fits."""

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
            words, cut, alone = digits_both_ways(sentences)
            found = [(w, each) for w, each in zip(words * 2, [*cut, *alone], strict=True) if each]
            digits += _of(network, (each for _, each in found))
            said += [DIGITS.index(word) for word, _ in found]
            for sentence in sentences:
                bounds_s = [word[1:] for word in sentence.words if word[0] not in DIGITS]
                bounds_s.append((sentence.start_s, sentence.end_s))
                others += _of(
                    network, (Utterance.from_mouths(sentence.mouths, *b) for b in bounds_s)
                )
            of_talk += _of(network, talk[number :: len(folds)])
        active = [network.bundle.words.index(digit) for digit in DIGITS]
        return cls(np.array(digits), np.array(said), np.array(others), np.array(of_talk), active)

    def confidences(self, opinions: Floats, say: Say, thresholds: Thresholds) -> Floats:
        logits, fits = np.array_split(opinions, 2, axis=1)
        return thresholds.confidences(say.on(logits, fits), self.active)

    def best_settings(self) -> tuple[Say, Thresholds]:
        """Calibrate the confidence, then take the lowest threshold that is safe enough."""
        fitted = minimize(
            lambda x: self._log_loss(Say(_CHOICE, x[0]), Thresholds(0, *x[1:])),
            [1, 1, 0, 0],
            bounds=[(0, 10), (0.3, 5), (-6, 6), (_LEAST_NO_WORD_OFFSET, 6)],
        )
        doubt, *settings = (round(float(value), 2) for value in fitted.x)
        say = Say(_CHOICE, doubt)
        digits, talk = (
            self.confidences(each, say, Thresholds(0, *settings))
            for each in (self.digits, self.talk)
        )
        right = digits.argmax(axis=1) == self.said
        for percent in range(_LEAST_PERCENT, 100):
            answered, accepted = (each.max(axis=1) >= percent / 100 for each in (digits, talk))
            is_right_enough = right[answered].sum() >= _RIGHT_WHEN_ANSWERED * answered.sum()
            if is_right_enough and accepted.mean() <= _TALK_ACCEPTED:
                break
        return say, Thresholds(percent / 100, *settings)

    def _log_loss(self, say: Say, thresholds: Thresholds) -> float:
        digits, others, talk = (
            self.confidences(each, say, thresholds)
            for each in (self.digits, self.others, self.talk)
        )
        chances = digits[np.arange(len(digits)), self.said], 1 - others.sum(1), 1 - talk.sum(1)
        return float(np.dot(_SHARES_IN_USE, [-np.log(p + 1e-4).mean() for p in chances]))


def _of(network: WordNetwork, utterances: Iterable[Utterance]) -> list[Floats]:
    return [np.r_[network(each).logits, network.fits(each)].astype(float) for each in utterances]
