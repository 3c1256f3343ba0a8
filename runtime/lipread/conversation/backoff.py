"""Answer the first few of a run of utterances, and then fewer and fewer."""

import math

_WAITS_S = (0.0, 0.0, 5.0, 15.0, 30.0, 60.0)
"""Before each answer of a run, since the one before."""
_QUIET_S = 12.0
"""This ends a run: the talk is over, and the next utterance may be a try."""


class Backoff:
    def __init__(self) -> None:
        self._asked_s = self._allowed_s = -math.inf
        self._count = 0

    def allows(self, now_s: float) -> bool:
        if now_s - self._asked_s > _QUIET_S:
            self._count = 0
        self._asked_s = now_s
        if now_s - self._allowed_s < _WAITS_S[min(self._count, len(_WAITS_S) - 1)]:
            return False
        self._allowed_s, self._count = now_s, self._count + 1
        return True
