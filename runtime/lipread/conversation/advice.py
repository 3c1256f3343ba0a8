"""Notice, over time, what the user should be told."""

import shlex
from collections import deque

from lipread.face.mouths import Mouth
from lipread.recognise.reading import Reading

_RECENT_READINGS, _ENOUGH_UNKNOWNS = 7, 5
_FACE_SETTLES_S, _FACE_GONE_S = 1.0, 2.0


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


class FacePresence:
    """Neither a blink of the tracker nor someone walking past counts as a lost face."""

    def __init__(self) -> None:
        self._settled = self._seen = False
        self._since_s = 0.0

    def just_lost(self, mouth: Mouth) -> bool:
        seen = mouth.crop is not None
        if seen != self._seen:
            self._seen, self._since_s = seen, mouth.time_s
        if seen == self._settled:
            return False
        if mouth.time_s - self._since_s < (_FACE_SETTLES_S if seen else _FACE_GONE_S):
            return False
        self._settled = seen
        return not seen
