"""The listening loop, which `listen` and `serve` both run."""

import contextlib
import itertools
import threading
from collections.abc import Callable, Sequence

from lipread.common.errors import LipreadError, WrongCallError
from lipread.conversation.advice import FacePresence, TeachHint
from lipread.conversation.confirming import Accepted, Confirmer, Question
from lipread.conversation.outputs import start_outputs
from lipread.conversation.settings import ListenSettings
from lipread.outputs.observer import CameraState, Observer
from lipread.pipeline import Heard, Moment, Pipeline
from lipread.recognise.recogniser import Recogniser
from lipread.segment.utterance import Utterance
from lipread.video.capture import NoSignal
from lipread.video.sources import Source, open_source

_NO_FACE = "No face was found. If the video shows only a mouth, use --mouth."


class SourceError(LipreadError):
    """The file or camera failed, as opposed to an output."""


class ListeningLoop:
    """Reads a source to the outputs in `settings`, and to any further `observers`.

    `divert` sees each utterance first, on the loop's thread. If it returns True, the utterance
    is not read and no output hears of it: that is how to teach from it, or to pause.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        recogniser: Callable[[], Recogniser],
        settings: ListenSettings,
        *,
        observers: Sequence[Observer] = (),
        divert: Callable[[Utterance], bool] = lambda _: False,
    ) -> None:
        self._pipeline, self._recogniser = pipeline, recogniser
        self._settings, self._divert = settings, divert
        self._extra_observers = observers
        self._observers: list[Observer] = []
        self._stopping = threading.Event()
        self._confirmer = Confirmer(settings.actions)
        self._hint, self._presence = TeachHint(settings.profile), FacePresence()
        self._words: tuple[str, ...] | None = None
        self._camera: CameraState | None = None
        self._saw_face = False

    def run(self) -> None:
        """Until a file ends, `stop` is called, or something fails. A loop runs once."""
        settings = self._settings
        with contextlib.ExitStack() as stack:
            for observer in itertools.chain(start_outputs(settings), self._extra_observers):
                stack.callback(observer.close)
                self._observers.append(observer)
            settings.actions.check_against(self._recogniser().words)
            failure = None
            try:
                with open_source(settings.source, fps=settings.fps, wait=settings.wait) as source:
                    self._listen(source)
            except WrongCallError:
                raise
            except LipreadError as error:
                self._tell(lambda observer: observer.check())
                failure = SourceError(str(error))
            # Words from before the damage in a file still count.
            if not self._stopping.is_set():
                for observer in reversed(self._observers):
                    observer.finish()
                    observer.check()
            if failure:
                raise failure

    def stop(self) -> None:
        """From any thread."""
        self._stopping.set()

    def _listen(self, source: Source) -> None:
        self._tell(lambda observer: observer.on_start(source.live))
        for event in source.events():
            if self._stopping.is_set():
                return
            self._tell(lambda observer: observer.check())
            self._update_words()
            if isinstance(event, NoSignal):
                self._pipeline.interrupt()
                self._update_camera(CameraState(event.reason, source.dropped))
                continue
            self._update_camera(CameraState(None, source.dropped))
            self._take(self._pipeline.step(event))
        if last := self._pipeline.finish():
            self._take(last)
        if not self._saw_face:
            self._tell(lambda observer: observer.on_hint(_NO_FACE))

    def _take(self, moment: Moment) -> None:
        self._saw_face |= moment.mouth.crop is not None
        self._tell(lambda observer: observer.on_moment(moment))
        if self._presence.just_lost(moment.mouth):
            self._tell(lambda observer: observer.on_face_lost())
        for heard in moment.heard:
            if self._divert(heard.utterance):
                self._confirmer.cancel()
            else:
                self._read(heard)

    def _read(self, heard: Heard) -> None:
        reading, utterance = heard.reading, heard.utterance
        self._update_words()  # Home Assistant drops a word that it has not been told of.
        self._tell(lambda observer: observer.on_reading(reading, utterance))
        match self._confirmer.hear(reading, utterance):
            case Accepted(word, accepted):
                self._tell(lambda observer: observer.on_word(word, accepted))
            case Question(held, confirming_word):
                self._tell(lambda observer: observer.on_question(held.word, confirming_word))
        if hint := self._hint.after(reading):
            self._tell(lambda observer: observer.on_hint(hint))

    def _update_words(self) -> None:
        if (words := self._recogniser().words) != self._words:
            self._words = words
            self._tell(lambda observer: observer.on_words(words))

    def _update_camera(self, state: CameraState) -> None:
        if state != self._camera:
            self._camera = state
            self._tell(lambda observer: observer.on_camera(state))

    def _tell(self, call: Callable[[Observer], None]) -> None:
        for observer in self._observers:
            call(observer)
