"""Turn likenesses into the chance that each word was said. `make matching` fits the weights."""

import functools
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lipread.common.arrays import Floats
from lipread.recognise.taught.description import Description
from lipread.recognise.taught.templates import Templates

DECISION_FILE = "decision.json"
LEAST_CONFIDENCE = 0.5
"""Below this, the reading is unknown."""

_SOUNDS_WEIGHT = 0.3
_NO_RIVAL = 0.1, 0.3
"""The scores that stand in for a runner-up where there is none, or a worse one."""
_CLOSE_RIVAL = 0.2
"""Past this, the profile's words are alike, and so may be others that were not taught."""
_WORD_S, _PHRASE_S = 0.85, 2.5
_MOST_LOG_LENGTH = 0.7


class Evidence(NamedTuple):
    ranking: Floats
    """A score for each label."""
    signs: dict[str, float]
    """What tells whether the best label was said, or something that was never taught."""
    shortness: float
    """From 0 for a phrase to 1 for a word. Words are alike by chance far more often."""

    @classmethod
    def from_match(
        cls, templates: Templates, usual: Floats, said: Description, scores: Floats
    ) -> "Evidence":
        """`usual` are the scores that each label's own takes get, or 0 where it has only one."""
        ranking = scores[0] + _SOUNDS_WEIGHT * scores[1]
        best = ranking.argmax()
        details, sounds = scores[:, best]
        rivals = np.delete(scores, best, axis=1)
        lengths = np.log(templates.durations_s[templates.labels == best])
        signs = {
            "always": 1,
            "details": details,
            # A metric that is learnt from few words is blunt, and then the sounds must decide.
            "details among many": details * (1 - 1 / len(ranking)),
            "sounds": sounds,
            "sounds among few": sounds / len(ranking),
            "rival details": rivals[0].max(initial=_NO_RIVAL[0]),
            "all rivals": rivals[0].clip(0).sum() / max(1, len(ranking) - 1),
            "close rival": rivals[0].max(initial=_CLOSE_RIVAL) - _CLOSE_RIVAL,
            "rival sounds": rivals[1].max(initial=_NO_RIVAL[1]),
            "below usual details": max(0, usual[0, best] - details),
            "below usual sounds": max(0, usual[1, best] - sounds),
            "no usual": not usual[1, best],
            "other length": min(abs(np.log(said.duration_s) - lengths).min(), _MOST_LOG_LENGTH),
            "few takes": 1 / len(lengths),
            "few words": 1 / len(ranking),
            "few of both": 1 / len(lengths) / len(ranking),
        }
        shortness = np.interp(np.exp(-lengths.mean()), (1 / _PHRASE_S, 1 / _WORD_S), (0, 1))
        return cls(ranking, {name: float(sign) for name, sign in signs.items()}, float(shortness))


@dataclass(frozen=True)
class Decision:
    weights: Mapping[str, Sequence[float]]
    """For each sign, its weight in a phrase and in a word."""
    sharpness: float
    """From differences in the ranking to log odds between labels."""
    later: float
    """How much lower the log odds are in later use than for a take that is left out of a lesson."""

    @classmethod
    @functools.cache
    def from_folder(cls, folder: Path) -> "Decision":
        return cls(**json.loads((folder / DECISION_FILE).read_bytes()))

    def log_odds(self, evidence: Evidence) -> float:
        return sum(
            evidence.signs[name] * (phrase + (word - phrase) * evidence.shortness)
            for name, (phrase, word) in self.weights.items()
        )

    def confidences(self, evidence: Evidence, handicap: float = 0.0) -> Floats:
        """The chance that this is a taught word at all, shared out among the labels."""
        odds = np.exp(self.sharpness * (evidence.ranking - evidence.ranking.max()))
        shares: Floats = odds / odds.sum() / (1 + np.exp(handicap - self.log_odds(evidence)))
        return shares
