"""The listening loop, together with all that the page can do to it."""

import os
import threading
from collections.abc import Sequence
from typing import Any

from lipread.common.errors import LipreadError, WrongCallError
from lipread.conversation.loop import ListeningLoop
from lipread.conversation.settings import ListenSettings
from lipread.outputs.observer import Observer
from lipread.profiles.names import checked_word
from lipread.reader import LipReader
from lipread.recognise.reading import Reading
from lipread.segment.utterance import Utterance
from lipread.video.sources import is_file
from lipread.watcher import Watcher
from lipread.web import state
from lipread.web.classroom import Classroom
from lipread.web.library import CurrentWords, Library
from lipread.web.playback import IdleWatchdog, Pacer
from lipread.web.scene import Scene
from lipread.web.uploads import MAX_UPLOAD_BYTES, Uploads


class _LoopReader:
    """Reads with whatever has been learnt so far, and never learns."""

    def __init__(self, faces: LipReader, words: CurrentWords) -> None:
        self._faces, self._words = faces, words

    @property
    def words(self) -> tuple[str, ...]:
        return self._words.edition.active

    def watcher(self, mouth: bool, pause_s: float) -> Watcher:
        return self._faces.watcher(mouth, pause_s)

    def read_utterance(self, utterance: Utterance) -> Reading:
        return self._words.read(utterance)


class Station:
    """Each change to the words has taken effect by the time that its call returns."""

    def __init__(self, settings: ListenSettings) -> None:
        self.settings = settings
        self.library = Library(settings)
        self.words = CurrentWords(self.library)
        self.scene = Scene(live=not is_file(settings.source))
        self.classroom = Classroom(self.library, self.words)
        self.uploads = Uploads(self.library, settings)
        self._paused = False
        self._correcting = threading.Lock()
        self._observers: list[Observer] = [self.scene, self.classroom]
        if address := os.environ.get("NOTIFY_SOCKET"):
            self._observers.append(IdleWatchdog(address))

    def loop(self) -> ListeningLoop:
        return ListeningLoop(
            _LoopReader(LipReader(self.settings.model), self.words),
            self.settings,
            observers=[Pacer(), *self._observers],
            divert=lambda _: self._paused or self.classroom.took_moment,
        )

    def idle(self) -> None:
        """Call this a few times a second once the loop has ended."""
        for observer in self._observers:
            observer.check()

    def close(self) -> None:
        self.uploads.close()
        self.classroom.leave()

    def pause(self, paused: bool) -> None:
        self._paused = paused
        if paused:
            self.classroom.hold()

    def teach(self, words: Sequence[str], takes: int, ignore: int) -> None:
        if self.scene.ended:
            raise LipreadError("the video has ended, so there is nothing to learn from")
        # A recording says its words in the order in which they were typed.
        self.classroom.start(words, takes, ignore, shuffle=self.scene.live)

    def correct(self, reading_id: str, meant: str | None) -> None:
        """Keep what was read as a take of `meant`. Correcting it again replaces that take."""
        meant = None if meant is None else checked_word(meant)
        if not (heard := next((one for one in self.scene.heard if one.id == reading_id), None)):
            raise LipreadError("that reading is too old to correct; say it again")
        with self._correcting:
            take = self.library.add(meant, heard.utterance)
            if heard.take and heard.take != take:
                self.library.discard(heard.take)
            heard.meant, heard.take = meant, take
        self.words.update()

    def forget(self, word: str | None) -> None:
        self.library.forget(word)
        self.words.update()

    def choose_built_in(self, chosen: bool) -> None:
        if not self.library.built_in_words:
            raise WrongCallError("with --profile, only that profile's words are read")
        state.prefer_built_in(chosen)
        self.words.update()

    def to_json(self) -> dict[str, Any]:
        return self.scene.to_json() | {
            "paused": self._paused,
            "lesson": self.classroom.show(),
            "edition": str(hash(self.words.edition)),
            "upload_limit": MAX_UPLOAD_BYTES,
        }

    def words_json(self) -> dict[str, Any]:
        shelf = self.words.shelf
        return shelf.check.to_json() | {
            "profile": self.library.name,
            "active": shelf.edition.active,
            "built_in": shelf.edition.built_in,
            "built_in_words": self.library.built_in_words,
        }
