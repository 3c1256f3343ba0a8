"""What the listening loop tells its outputs."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, cast

from lipread.outputs.failures import Failure
from lipread.pipeline import Heard, Moment
from lipread.recognise.reading import Reading


@dataclass(frozen=True)
class CameraState:
    problem: str | None = None
    """Why no frames arrive. None while they do."""
    dropped: int = 0
    """Frames lost so far because reading fell behind."""


@dataclass(frozen=True)
class State:
    paused: bool = False
    asleep: bool = False
    alarm: str | None = None
    """The word that raised an alarm which nobody has acknowledged yet."""


@dataclass(frozen=True)
class Outcome:
    """What came of a reading. Each is a word, or None."""

    acts: str | None = None
    retracts: str | None = None
    asks: str | None = None
    number: str | None = None
    """The digits so far, where the reading was a part of a number or settled it."""


class Observer:
    """Override what you need. Calls come one at a time, and frames wait for each to return."""

    def on_start(self, live: bool) -> None:
        """The source is open. A file is not `live`, and its results are never too late to use."""

    def on_words(self, words: tuple[str, ...]) -> None:
        """The active vocabulary: at the start, and whenever it changes."""

    def on_camera(self, state: CameraState) -> None:
        """At the first frame, and whenever the state changes."""

    def on_moment(self, moment: Moment) -> None:
        """Every frame."""

    def on_face_lost(self) -> None:
        """A face that was in view has been gone for a while."""

    def on_reading(self, heard: Heard, outcome: Outcome) -> None:
        """Every utterance that was read, unknown ones included. It follows its effects."""

    def on_unknown(self) -> None:
        """An utterance was not understood, and the user should know. Long talk gets few."""

    def on_dropped(self, reason: str) -> None:
        """A movement could not be read at all."""

    def on_passed_over(self, reason: str) -> None:
        """The same, where it was no try or has happened too often, and so gets no sound."""

    def on_question(self, word: str, confirming_word: str | None) -> None:
        """`word` is held back until it is confirmed: by that word, or with None by the yes word."""

    def on_digits(self, number: str) -> None:
        """A number is being dictated, and these are its digits so far. At first there are none."""

    def on_cancelled(self) -> None:
        """The user has said no to a question and no other follows, or has left a number."""

    def on_mistake(self, word: str) -> None:
        """The user has taken back the word that was last acted on."""

    def on_state(self, state: State) -> None:
        """At the start, and whenever it changes."""

    def on_acknowledged(self) -> None:
        """Someone has answered the alarm. This follows the state that ends it."""

    def on_failure(self, failure: Failure) -> None:
        """An output could not do its work."""

    def on_word(self, word: str, reading: Reading) -> None:
        """A word to act on: known, and confirmed if it has to be."""

    def on_hint(self, text: str) -> None:
        """Advice for the user."""

    def check(self) -> None:
        """Raise if work in the background has died. Called often, with or without frames."""

    def finish(self) -> None:
        """The video has ended. This call may wait, for work that is pending."""

    def close(self) -> None:
        """Called last, however the loop ends."""


def as_one(observers: Sequence[Observer], lock: AbstractContextManager[Any]) -> Observer:
    """Passes each call on to all that are in `observers` at the time, under `lock`."""

    class Everyone:
        def __getattr__(self, name: str) -> Callable[..., None]:
            def tell(*arguments: object) -> None:
                with lock:
                    for observer in observers:
                        getattr(observer, name)(*arguments)

            return tell

    return cast(Observer, Everyone())
