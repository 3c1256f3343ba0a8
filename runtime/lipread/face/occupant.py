"""One face in the room, and its claim to be the user's."""

import math
from collections import deque
from collections.abc import Callable

import numpy as np

from lipread.common.arrays import Image
from lipread.face.life import Life
from lipread.face.mtcnn import Face, Mtcnn
from lipread.face.track import Mouth, MouthTrack
from lipread.face.tracker import PLACE_KEPT_S, FaceTracker
from lipread.video.frames import Frame

OwnerLikeness = Callable[[Image], float | None]
"""How like the profile's takes a mouth crop looks, up to 1. None if there are no takes."""

_OWNER_LIKENESS, _NOT_THE_OWNERS = 0.7, 0.5
"""Nineteen owners in twenty reach the first on another day, and one stranger in twenty."""
_SHORTFALL, _SHORTFALL_WITH_WORDS = 0.1, 0.02
_AWAY_FOR_GOOD_S = 600.0
"""Should the user have been taken for a visitor, they must not go unheard for ever."""
_HISTORY_S = 2.0
_STILL_AFTER_S, _LATELY_S = 6.0, 10.0
_ALIVE_FOR_S = 120.0
"""A knock on the camera moves a photo too, but only once."""
_IDLE_GAP_S = 0.15
_FIRST_COMPARED_S, _LONGEST_COMPARING_GAP_S, _LIKENESS_RENEWAL = 0.25, 2.0, 0.2
_CROPS_COMPARED = 12

# Points. A word outweighs talk, a clear likeness outweighs words, and a photo forfeits as much.
_FOR_LIKENESS, _FOR_LIFE, _FOR_SPEECH, _FOR_LATE_SPEECH = 30.0, 6.0, 1.0, 1.0
_FOR_A_WORD, _FOR_NO_WORD, _MERIT_RANGE = 1.5, -0.3, (-1.5, 3.0)


class Occupant:
    def __init__(self, number: int, mtcnn: Mtcnn, frame: Frame, face: Face) -> None:
        self.number = number
        self.tracker = FaceTracker(mtcnn, frame, face)
        self.track, self.life = MouthTrack(self.tracker, frame, face), Life()
        self.history: deque[Mouth] = deque([self.track.mouth])
        self._seen(frame.time_s, face)
        self.watched_s = 0.0
        """For how long it has been in view, in all."""
        self.met: set[Occupant] = set()
        """Those who have been in view at the same time, and so are other people."""
        self.likeness: float | None = None
        self.merit = 0.0
        """Above 0 if what it says is mostly words."""
        self._comparisons, self._compare_at_s = 0, _FIRST_COMPARED_S

    @property
    def face(self) -> Face | None:
        """None while it is out of view."""
        return self.track.mouth.face

    @property
    def has_moved(self) -> bool:
        return self.seen_s - self.life.moved_s < _ALIVE_FOR_S

    @property
    def has_spoken(self) -> bool:
        return self.life.spoke_s > -math.inf

    @property
    def is_alive(self) -> bool:
        return self.has_moved or self.merit > 0 or self.watched_s < _STILL_AFTER_S

    @property
    def looks_like_owner(self) -> bool:
        return self.likeness is not None and self.likeness >= _OWNER_LIKENESS

    @property
    def is_stranger(self) -> bool:
        return self.likeness is not None and not self.looks_like_owner and self.merit <= 0

    @property
    def is_surely_stranger(self) -> bool:
        """Enough to say so: it has also said something unknown, or is very unlike."""
        return self.is_stranger and (self.merit < 0 or (self.likeness or 0.0) < _NOT_THE_OWNERS)

    @property
    def is_known(self) -> bool:
        """Whether there is good reason to take it for the user."""
        return self.merit > 0 or (self.looks_like_owner and self.has_spoken and self.has_moved)

    def rules_out(self, other: "Occupant", time_s: float) -> bool:
        """Whether this is so surely the user that `other`, seen beside them, is not."""
        if not self.is_known or time_s - self.seen_s > _AWAY_FOR_GOOD_S:
            return False
        if not other.is_alive or other.likeness is None or self.likeness is None:
            return not other.is_alive
        shortfall = _SHORTFALL_WITH_WORDS if self.merit > 0 else _SHORTFALL
        return other.likeness < self.likeness - shortfall

    def score(self, time_s: float) -> float:
        is_unlike = self.likeness is not None and not self.looks_like_owner
        return (
            _FOR_LIKENESS * (self.likeness or 0.0)
            + _FOR_LIFE * self.is_alive
            + _FOR_SPEECH * self.has_spoken
            + _FOR_LATE_SPEECH * (time_s - self.life.spoke_s < _LATELY_S)
            # A visitor may say the user's phrases too.
            + (min(self.merit, _FOR_A_WORD) if is_unlike else self.merit)
        )

    def credit(self, is_word: bool) -> None:
        earned = _FOR_A_WORD if is_word else _FOR_NO_WORD
        self.merit = float(np.clip(self.merit + earned, *_MERIT_RANGE))
        if is_word:
            self.life.moved_s = self.life.spoke_s = self.track.mouth.time_s

    def step(self, frame: Frame, *, idle: bool, watch_life: bool) -> None:
        """An `idle` face is looked at less often, so that a wall of photos costs little."""
        last = self.track.mouth
        is_stirring = not self.has_moved and frame.time_s - self.life.stirred_s < _HISTORY_S
        if idle and not is_stirring and frame.time_s - last.time_s < _IDLE_GAP_S:
            return
        self.track.step(frame)
        mouth = self.track.mouth
        self.history.append(mouth)
        while self.history[0].time_s < frame.time_s - _HISTORY_S:
            self.history.popleft()
        if mouth.jumped or not (last.window and watch_life):
            self.life.interrupt()
        if mouth.window and mouth.face:
            if watch_life:
                self.life.watch(frame.time_s, frame.image, mouth.window, self.track.moved)
            else:
                self.life.moved_s = frame.time_s
            self.watched_s += frame.time_s - last.time_s if last.window else 0.0
            self._seen(frame.time_s, mouth.face)

    def resume(self, frame: Frame, face: Face) -> None:
        self.tracker.resume(frame, face)
        self.track.resume(frame, face)
        self.life.interrupt()
        self._seen(frame.time_s, face)

    def _seen(self, time_s: float, face: Face) -> None:
        self.place = face.window
        self.seen_s, self.place_kept_until_s = time_s, time_s + PLACE_KEPT_S

    def interrupt(self) -> None:
        """Nothing is known of where it is now, so its place is not kept for it."""
        self.track.lose()
        self.place_kept_until_s = -math.inf

    def lose(self) -> None:
        """What it was taken to be is someone else."""
        self.tracker.lose()
        self.track.lose()

    def compare(self, owner_likeness: OwnerLikeness) -> None:
        """Often at first, and then now and again: the profile may be new, or the face replaced."""
        if self.watched_s < self._compare_at_s:
            return
        self._compare_at_s = self.watched_s + min(self.watched_s, _LONGEST_COMPARING_GAP_S)
        crops = [mouth.crop for mouth in self.history if mouth.crop is not None]
        if not crops:
            return
        likeness = owner_likeness(np.mean(crops[-_CROPS_COMPARED:], axis=0).astype(np.uint8))
        self._comparisons = 0 if likeness is None else self._comparisons + 1
        if likeness is None or self.likeness is None:
            self.likeness = likeness
        else:
            renewal = max(_LIKENESS_RENEWAL, 1 / self._comparisons)
            self.likeness += renewal * (likeness - self.likeness)

    @property
    def is_compared(self) -> bool:
        return self.watched_s >= _FIRST_COMPARED_S
