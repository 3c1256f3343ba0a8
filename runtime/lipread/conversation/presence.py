"""Notice when the face has gone."""

from lipread.face.mouths import Mouth

_FACE_SETTLES_S, _FACE_GONE_S = 1.0, 2.0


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
