"""When a lesson's prompt was on the screen, as far as a page has said so."""

import math

UNWATCHED_S = 10.0
"""A page that is in view reports several times a second. By now it has surely gone."""


class Showing:
    """Only the `page` that leads the lesson counts: another may be open in an empty room."""

    def __init__(self, page: str, now_s: float) -> None:
        self.page = page
        self.led_s = self.until_s = now_s
        self._turn, self._since_s = -1, math.inf

    def note(self, turn: int, for_s: float, now_s: float) -> None:
        """That turn's prompt has been in view, without a break, for the last `for_s`."""
        if turn >= self._turn:
            self._turn, self._since_s, self.until_s = turn, now_s - for_s, now_s

    def since_s(self, turn: int) -> float:
        return max(self._since_s, self.led_s) if turn == self._turn else math.inf

    def has_lapsed(self, now_s: float) -> bool:
        return now_s - self.until_s > UNWATCHED_S
