"""Keep a recogniser up with a profile, whose takes anyone may add and forget."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from lipread.common.errors import LipreadError
from lipread.profiles.habits import Habits
from lipread.profiles.learning import Learner, LearntProfile
from lipread.profiles.store import Profile
from lipread.recognise.doubts import resembled
from lipread.recognise.recogniser import Recogniser, TaughtRecogniser
from lipread.segment.utterance import Utterance

_LOOK_EVERY_S = 0.5

_log = logging.getLogger(__name__)


class FollowedProfile:
    """`choose` makes what is read out of all that was taught. Any thread may use this."""

    def __init__(self, profile: Profile, choose: Callable[[TaughtRecogniser], Recogniser]) -> None:
        self.profile, self._choose = profile, choose
        self._learner = Learner(profile)
        self._learning, self._changed = threading.Lock(), threading.Event()
        self.learnt: LearntProfile = self._learner.current()
        self.recogniser = choose(self.learnt.recogniser)
        """Swapped whole when learning ends. Getting it never waits."""

    def catch_up(self) -> Recogniser:
        """The recogniser for the takes as they are now. Learning may take seconds."""
        with self._learning:
            learnt = self._learner.current()
            self.learnt, self.recogniser = learnt, self._choose(learnt.recogniser)
            return self.recogniser

    def keep(self, word: str | None, utterance: Utterance) -> str | None:
        """The new take's id, or None if the word had this very take already."""
        # Opened afresh, since `lipread profile forget` may have deleted it.
        known = Profile(self.profile.folder, create=True).take_files()
        take = self.profile.add(word, utterance)
        self._changed.set()
        return None if self.profile.take_path(take).name in known else take

    def keep_confirmed(self, word: str, utterance: Utterance) -> None:
        """The word has been acted on, so a failure to keep it is only a warning."""
        try:
            if Habits(self.profile).keeps_confirmed and word in self.learnt.recogniser.words:
                self.profile.add(word, utterance, confirmed=True)
                self._changed.set()
        except LipreadError as error:
            _log.warning("A confirmed take is not kept: %s", error)

    def discard(self, take: str) -> None:
        if take in self.profile.takes():
            self.profile.forget_takes([take])
            self._changed.set()

    def resembled(self, word: str | None, utterance: Utterance) -> str | None:
        return resembled(self.learnt.recogniser.confidences(utterance), word)

    @contextmanager
    def following(self) -> Iterator[None]:
        """Catch up on another thread, whenever the takes change, so that no frame waits."""
        stopping = threading.Event()
        threading.Thread(target=self._follow, args=[stopping], name="learning", daemon=True).start()
        try:
            yield
        finally:
            stopping.set()

    def _follow(self, stopping: threading.Event) -> None:
        told = None
        while not stopping.is_set():
            self._changed.clear()
            try:
                self.catch_up()
                told = None
            except (LipreadError, OSError, MemoryError) as error:
                if told != (told := str(error)):
                    _log.warning("New takes are not learnt, and the old words stay: %s", error)
            self._changed.wait(_LOOK_EVERY_S)
