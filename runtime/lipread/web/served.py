"""The listening loop, together with all that the page can do to it."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from lipread.common.errors import LipreadError
from lipread.conversation.conversation import Conversation
from lipread.conversation.lesson import Lesson
from lipread.conversation.loop import ListeningLoop
from lipread.conversation.outputs import started_outputs
from lipread.conversation.prompts import plan_prompts
from lipread.conversation.settings import ListenSettings
from lipread.profiles.names import checked_word
from lipread.reader import LipReader
from lipread.recognise.recogniser import Recogniser
from lipread.video.sources import is_file
from lipread.web.live_view import LiveView
from lipread.web.uploads import MAX_UPLOAD_BYTES, Uploads
from lipread.web.words import ServedWords


class ServedReader:
    """Each change to the words has taken effect by the time that its call returns."""

    def __init__(self, settings: ListenSettings) -> None:
        self.settings = settings
        faces = LipReader(settings.model, region=settings.region)
        self.words = ServedWords(settings, faces.network)
        self.uploads = Uploads(self.words, settings)
        self.view = LiveView(live=not is_file(settings.source))
        self.conversation = Conversation(settings.actions)
        self.conversation.observers.append(self.view)
        self.pipeline = settings.pipeline(faces, self._recogniser)
        self.loop = ListeningLoop(
            self.pipeline, self._recogniser, self.conversation, settings, paced=True
        )
        self._correcting = threading.Lock()

    @contextmanager
    def started(self) -> Iterator[None]:
        """Within it the outputs work and new takes are learnt, whether or not the loop runs."""
        with (
            started_outputs(self.settings, self.conversation, serving=True),
            closing(self.uploads),
            self.words.following(),
        ):
            yield

    def teach(self, words: Sequence[str], takes: int, ignore: int, page: str) -> None:
        if self.view.ended:
            raise LipreadError("the video has ended, so there is nothing to learn from")
        live = self.view.live
        prompts = plan_prompts(words, takes, ignore, live=live)
        self.conversation.teach(Lesson(prompts, self.words, live=live), page)

    def correct(self, reading_id: str, meant: str | None) -> None:
        """Keep what was read as a take of `meant`. Correcting it again replaces that take."""
        meant = None if meant is None else checked_word(meant)
        if not (heard := next((one for one in self.view.heard if one.id == reading_id), None)):
            raise LipreadError("that reading is too old to correct; say it again")
        with self._correcting:
            if not (heard.corrected and heard.meant == meant):
                take = self.words.keep(meant, heard.utterance)
                if heard.take:
                    self.words.discard(heard.take)
                heard.corrected, heard.meant, heard.take = True, meant, take
        self.words.catch_up()

    def forget(self, word: str | None) -> None:
        self.words.profile.forget(word)
        self.words.catch_up()

    def choose_built_in(self, chosen: bool) -> None:
        self.words.choose_built_in(chosen)

    def to_json(self) -> dict[str, Any]:
        return (
            self.view.to_json()
            | self.conversation.to_json()
            | {
                "edition": str(hash((*self.words.learnt.take_files, self.words.built_in))),
                "upload_limit": MAX_UPLOAD_BYTES,
            }
        )

    def words_json(self) -> dict[str, Any]:
        words = self.words
        return words.learnt.check.to_json() | {
            "profile": words.profile.name,
            "active": words.recogniser.words,
            "built_in": words.built_in,
            "built_in_words": words.model.words if words.model else (),
        }

    def _recogniser(self) -> Recogniser:
        return self.words.recogniser
