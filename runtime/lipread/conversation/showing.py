"""When a lesson's prompt was on the screen, as far as a page has said so."""

import math
from dataclasses import dataclass

LONGEST_GAP_S = 1.0
"""A page that is in view reports several times as often."""
UNWATCHED_S = 3.0
"""A lesson that nobody attends must not leave the user unheard."""


@dataclass
class Showing:
    """Only the `page` that leads the lesson counts: another may be open in an empty room."""

    page: str
    until_s: float
    _since_s: float = math.inf
    _turn: int | None = None

    def note(self, turn: int, now_s: float) -> None:
        if turn != self._turn or now_s - self.until_s > LONGEST_GAP_S:
            self._since_s = now_s
        self._turn, self.until_s = turn, now_s

    def since_s(self, turn: int) -> float:
        return self._since_s if turn == self._turn else math.inf

    def has_lapsed(self, now_s: float) -> bool:
        return now_s - self.until_s > UNWATCHED_S
