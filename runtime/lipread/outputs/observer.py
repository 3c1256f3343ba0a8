"""What the listening loop tells its outputs."""

from dataclasses import dataclass

from lipread.pipeline import Moment
from lipread.recognise.reading import Reading
from lipread.segment.utterance import Utterance


@dataclass(frozen=True)
class CameraState:
    problem: str | None = None
    """Why no frames arrive. None while they do."""
    dropped: int = 0
    """Frames lost so far because reading fell behind."""


class Observer:
    """Override what you need. Every call comes on the loop's thread, so none may wait."""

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

    def on_reading(self, reading: Reading, utterance: Utterance) -> None:
        """Every utterance that was read, unknown ones included."""

    def on_question(self, word: str, confirming_word: str) -> None:
        """`word` is held back until the confirming word follows."""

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
