"""What the user can do to be read better."""

import shlex
from collections import deque

from lipread.face.seen import STRANGER
from lipread.pipeline import Moment
from lipread.recognise.reading import Reading

_RECENT_READINGS, _ENOUGH_UNKNOWNS = 7, 5


def advice_on(moment: Moment) -> list[str]:
    """A sentence for each thing that is wrong with what the camera shows."""
    return [*map(str, moment.troubles), *[STRANGER] * moment.stranger]


class TeachHint:
    """Points to `lipread teach`, once, when most recent readings are unknown."""

    def __init__(self, profile: str | None) -> None:
        self._unknown: deque[bool] = deque(maxlen=_RECENT_READINGS)
        self._text: str | None = (
            "Most words are not being recognised. Add takes in this light and position: "
            f"lipread teach --profile {shlex.quote(profile)} WORD..."
            if profile
            else "Most words are not being recognised. Teach it your own face and words: "
            "lipread teach --profile NAME WORD..."
        )

    def after(self, reading: Reading) -> str | None:
        self._unknown.append(reading.word is None)
        if sum(self._unknown) < _ENOUGH_UNKNOWNS:
            return None
        text, self._text = self._text, None
        return text
