"""The listening loop, together with all that the page can do to it."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from lipread.common.errors import LipreadError
from lipread.conversation.checkup import CheckUp
from lipread.conversation.conversation import Conversation
from lipread.conversation.lesson import Lesson
from lipread.conversation.loop import ListeningLoop
from lipread.conversation.outputs import new_speech, started_outputs
from lipread.conversation.prompts import plan_prompts
from lipread.conversation.settings import ListenSettings
from lipread.outputs.observer import Observer
from lipread.profiles.habits import Habits
from lipread.reader import LipReader
from lipread.recognise.recogniser import Recogniser
from lipread.video.sources import is_file
from lipread.web.editing import Editor
from lipread.web.live_view import LiveView
from lipread.web.speaker import PageSpeaker
from lipread.web.uploads import MAX_UPLOAD_BYTES, Uploads
from lipread.web.words import ServedWords


class ServedReader:
    def __init__(self, settings: ListenSettings) -> None:
        self.settings = settings
        faces = LipReader(settings.model, region=settings.region)
        self.words = ServedWords(settings, faces.network)
        self.uploads = Uploads(self.words, settings)
        self.habits = Habits(self.words.profile)
        self.actions = settings.actions.over(self.words.profile)
        self.view = LiveView(self.actions, live=not is_file(settings.source))
        self.conversation = Conversation(
            self.actions, lambda: self._recogniser().words, self.words.keep_confirmed
        )
        self.conversation.observers.append(self.view)
        self.editor = Editor(self.words, self.conversation, settings.actions)
        self.pipeline = settings.pipeline(faces, self._recogniser, self.conversation)
        self.loop = ListeningLoop(self.pipeline, self.conversation, settings, paced=True)
        self.speaker = PageSpeaker()
        self._speech: Observer | None = None
        self._starting_speech = threading.Lock()

    @contextmanager
    def started(self) -> Iterator[None]:
        """Within it the outputs work and new takes are learnt, whether or not the loop runs."""
        with (
            started_outputs(self.settings, self.conversation, self.words.profile, serving=True),
            closing(self.uploads),
            self.words.following(),
        ):
            try:
                yield
            finally:
                if self._speech:
                    self._speech.close()

    def teach(
        self, words: Sequence[str], takes: int, ignore: int, page: str, replace: bool
    ) -> None:
        live = self._is_live()
        lesson = Lesson(plan_prompts(words, takes, ignore, live=live), self.words, live=live)
        self._give(lesson, page, replace)

    def check_up(self, takes: int, page: str, replace: bool) -> None:
        check_up = CheckUp(self.words, threshold=self.settings.threshold)
        self._give(check_up.lesson(takes, live=self._is_live()), page, replace)

    def teach_check_up(self) -> None:
        if not (check_up := self._check_up()):
            raise LipreadError("that check-up is gone; do another")
        check_up.teach()

    def speak_on_pages(self) -> None:
        """Only once a page asks, since the voice may not even be installed."""
        with self._starting_speech:
            if not self._speech:
                fail = self.conversation.fail
                self._speech = new_speech(self.settings, self.actions, fail, self.speaker.play)
                self.conversation.join(self._speech)

    def to_json(self) -> dict[str, Any]:
        check_up = self._check_up()
        return {
            **self.view.to_json(),
            **self.conversation.to_json(),
            **self.editor.to_json(),
            "check_up": check_up and check_up.to_json(),
            "learning": self.words.learnt.take_files != self.words.profile.take_files(),
            "sounds": self.speaker.due if self._speech else None,
            "upload_limit": MAX_UPLOAD_BYTES,
        }

    def _give(self, lesson: Lesson, page: str, replace: bool) -> None:
        self.conversation.teach(lesson, page, replace=replace)
        self.pipeline.finder.look_around()

    def _is_live(self) -> bool:
        if self.view.ended:
            raise LipreadError("the video has ended, so there is nothing to learn from")
        return self.view.live

    def _check_up(self) -> CheckUp | None:
        lesson = self.conversation.lesson
        return lesson.takes if lesson and isinstance(lesson.takes, CheckUp) else None

    def _recogniser(self) -> Recogniser:
        return self.words.recogniser
