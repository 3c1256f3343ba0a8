"""The listening loop, together with all that the page can do to it."""

import os
import threading
from collections.abc import Sequence
from typing import Any

from lipread.common.errors import LipreadError
from lipread.conversation.loop import ListeningLoop
from lipread.conversation.settings import ListenSettings
from lipread.outputs.observer import Observer
from lipread.profiles.names import checked_word
from lipread.reader import LipReader
from lipread.video.sources import is_file
from lipread.web.classroom import Classroom
from lipread.web.playback import IdleWatchdog, Pacer
from lipread.web.scene import Scene
from lipread.web.uploads import MAX_UPLOAD_BYTES, Uploads
from lipread.web.words import ServedWords


class Station:
    """Each change to the words has taken effect by the time that its call returns."""

    def __init__(self, settings: ListenSettings) -> None:
        self.settings = settings
        self._faces = LipReader(settings.model)
        self.words = ServedWords(settings, self._faces.network)
        self.scene = Scene(live=not is_file(settings.source))
        self.classroom = Classroom(self.words)
        self.uploads = Uploads(self.words, settings)
        self._paused = False
        self._correcting = threading.Lock()
        self._observers: list[Observer] = [self.scene, self.classroom]
        if address := os.environ.get("NOTIFY_SOCKET"):
            self._observers.append(IdleWatchdog(address))

    def loop(self) -> ListeningLoop:
        return ListeningLoop(
            self.settings.pipeline(self._faces, lambda: self.words.recogniser),
            lambda: self.words.recogniser,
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
            take = self.words.add(meant, heard.utterance)
            if heard.take and heard.take != take:
                self.words.discard(heard.take)
            heard.meant, heard.take = meant, take
        self.words.catch_up()

    def forget(self, word: str | None) -> None:
        self.words.profile.forget(word)
        self.words.catch_up()

    def choose_built_in(self, chosen: bool) -> None:
        self.words.choose_built_in(chosen)

    def to_json(self) -> dict[str, Any]:
        return self.scene.to_json() | {
            "paused": self._paused,
            "lesson": self.classroom.show(),
            "edition": str(hash((*self.words.learnt.take_files, self.words.built_in))),
            "upload_limit": MAX_UPLOAD_BYTES,
        }

    def words_json(self) -> dict[str, Any]:
        words = self.words
        return words.learnt.check.to_json() | {
            "profile": words.profile.name,
            "active": words.recogniser.words,
            "built_in": words.built_in,
            "built_in_words": words.model.words if words.model else (),
        }
