"""The listening loop, which `listen` and `serve` both run."""

import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lipread.common.errors import LipreadError, WrongCallError
from lipread.conversation.conversation import Conversation
from lipread.conversation.presence import FacePresence
from lipread.conversation.settings import ListenSettings
from lipread.outputs.observer import CameraState
from lipread.pipeline import Moment, Pipeline
from lipread.video.capture import NoSignal
from lipread.video.frames import Frame
from lipread.video.sources import Source, open_source

_NO_FACE = "No face was found. If the video shows only a mouth, use --mouth."


class SourceError(LipreadError):
    """The file or camera failed, as opposed to an output."""


class ListeningLoop:
    """Feeds a source through the pipeline to the conversation.

    A `paced` file plays at its own speed, so that it can be watched.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        conversation: Conversation,
        settings: ListenSettings,
        *,
        paced: bool = False,
    ) -> None:
        self._pipeline = pipeline
        self._conversation, self._outputs = conversation, conversation.outputs
        self._settings, self._paced = settings, paced
        self._stopping = threading.Event()
        self._presence = FacePresence()
        self._words: tuple[str, ...] | None = None
        self._camera: CameraState | None = None
        self._last: Moment | None = None
        self._saw_face = False

    def run(self) -> None:
        """Until a file ends, `stop` is called, or something fails. A loop runs once."""
        settings, failure = self._settings, None
        settings.actions.check_against(self._conversation.words())
        try:
            with open_source(settings.source, fps=settings.fps, wait=settings.wait) as source:
                self._listen(source)
        except WrongCallError:
            raise
        except LipreadError as error:
            self._outputs.check()
            failure = SourceError(str(error))
        # Words from before the damage in a file still count.
        if not self._stopping.is_set():
            self._conversation.end_of_video()
            for observer in reversed(self._conversation.observers):
                observer.finish()
                self.tend()  # The earlier outputs tell of what the later ones could not do.
        if failure:
            raise failure

    def stop(self) -> None:
        """From any thread."""
        self._stopping.set()

    def tend(self) -> None:
        """What is due with or without frames, and so also once a file has ended."""
        self._outputs.check()
        self._update_words()
        self._conversation.tick()

    def _listen(self, source: Source) -> None:
        self._conversation.clock.real_time = source.live or self._paced
        self._outputs.on_start(source.live)
        events = source.events()
        for event in at_own_pace(events) if self._paced and not source.live else events:
            if self._stopping.is_set():
                return
            self.tend()
            if isinstance(event, NoSignal):
                if (results := self._pipeline.interrupt()) and self._last:
                    self._take(replace(self._last, speaking=False, results=results))
                self._update_camera(CameraState(event.reason, source.dropped))
            else:
                self._update_camera(CameraState(None, source.dropped))
                self._take(self._pipeline.step(event))
        self._take(self._pipeline.finish())
        if not self._saw_face:
            self._outputs.on_hint(_NO_FACE)

    def _take(self, moment: Moment | None) -> None:
        if not moment:
            return
        self._last = moment
        self._saw_face |= moment.mouth.crop is not None
        self._outputs.on_moment(moment)
        if self._presence.just_lost(moment.mouth):
            self._outputs.on_face_lost()
        if moment.results:
            self._update_words()  # Home Assistant drops a word that it has not been told of.
        self._conversation.step(moment)
        self._pipeline.expect(self._conversation.expected)

    def _update_words(self) -> None:
        if (words := self._conversation.words()) != self._words:
            self._words = words
            self._outputs.on_words(words)

    def _update_camera(self, state: CameraState) -> None:
        if state != self._camera:
            self._camera = state
            self._outputs.on_camera(state)


def at_own_pace(events: Iterable[Frame | NoSignal]) -> Iterator[Frame | NoSignal]:
    zero_s = None
    for event in events:
        if isinstance(event, Frame):
            zero_s = time.monotonic() - event.time_s if zero_s is None else zero_s
            time.sleep(max(0.0, zero_s + event.time_s - time.monotonic()))
        yield event
