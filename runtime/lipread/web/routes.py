"""The page's own requests."""

from collections.abc import Callable
from typing import get_args

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from lipread.common.errors import WrongCallError
from lipread.conversation.lesson import Lesson
from lipread.web import word_list
from lipread.web.bodies import NULL, field, uploaded_file
from lipread.web.served import ServedReader
from lipread.web.state import Vocabulary

_DONE = "", 204
_STEERING: dict[str, Callable[[Lesson], None]] = {
    "continue": lambda _: None,
    "skip": Lesson.skip,
    "redo": Lesson.redo,
    "undo": Lesson.undo,
    "keep": Lesson.keep_anyway,
}


def conversation_routes(served: ServedReader) -> Blueprint:
    routes, conversation = Blueprint("conversation", __name__), served.conversation

    @routes.get("/state")
    def state() -> ResponseReturnValue:
        return served.to_json()

    @routes.get("/picture")
    def picture() -> ResponseReturnValue:
        jpeg = served.view.picture()
        return Response(jpeg, mimetype="image/jpeg") if jpeg else _DONE

    @routes.get("/sounds/<sound_id>.wav")
    def sound(sound_id: str) -> ResponseReturnValue:
        return Response(served.speaker.wav(sound_id), mimetype="audio/wav")

    def steer(change: Callable[[Lesson], None]) -> Callable[[], None]:
        return lambda: conversation.steer(change, field("turn", int), _page())

    _add_posts(
        routes,
        {
            "pause": lambda: conversation.pause(field("paused", bool)),
            "tap": lambda: conversation.tap(field("word", str)),
            "answer": lambda: conversation.answer(field("word", str), field("yes", bool)),
            "wake": conversation.wake,
            "alarm/acknowledge": conversation.acknowledge,
            "alarm/cancel": conversation.cancel_alarm,
            "follow": lambda: served.pipeline.follow(field("id", int)),
            "sounds": served.speak_on_pages,
            "dismiss": lambda: served.view.dismiss(field("id", str)),
            "lesson": lambda: served.teach(
                field("words", list),
                field("takes", int),
                field("ignore", int),
                _page(),
                field("replace", bool),
            ),
            "lesson/showing": lambda: conversation.note_showing(
                _page(), field("turn", int, NULL), field("for_ms", int) / 1000
            ),
            "lesson/stop": conversation.stop_lesson,
            **{f"lesson/{name}": steer(change) for name, change in _STEERING.items()},
            "check-up": lambda: served.check_up(
                field("takes", int), _page(), field("replace", bool)
            ),
            "check-up/teach": served.teach_check_up,
        },
    )
    return routes


def word_routes(served: ServedReader) -> Blueprint:
    routes, editor = Blueprint("words", __name__), served.editor
    meanings = served.words.profile.meanings

    @routes.get("/words")
    def words() -> ResponseReturnValue:
        return word_list.words_json(served.words, served.actions)

    @routes.get("/takes")
    def takes() -> ResponseReturnValue:
        return word_list.takes_json(served.words, request.args.get("word"))

    @routes.get("/takes/<take>.jpg")
    def film(take: str) -> ResponseReturnValue:
        return Response(word_list.film_strip(served.words, take), mimetype="image/jpeg")

    def choose_vocabulary() -> None:
        if (vocabulary := field("vocabulary", str)) not in get_args(Vocabulary):
            raise WrongCallError(f"vocabulary is one of {', '.join(get_args(Vocabulary))}")
        served.words.choose(vocabulary)

    def set_meaning() -> None:
        word = field("word", str)
        meanings.set(word, **{key: value for key, value in request.json.items() if key != "word"})

    def set_recording() -> None:
        with uploaded_file() as (_, recording):
            meanings.set_recording(request.args.get("word", ""), recording)

    _add_posts(
        routes,
        {
            "vocabulary": choose_vocabulary,
            "correct": lambda: editor.correct(served.view.reading(field("id", str)), _word()),
            "forget": lambda: editor.forget(_word()),
            "rename": lambda: editor.rename(field("word", str), field("to", str)),
            "undo": lambda: editor.undo(field("id", str)),
            "take/forget": lambda: editor.forget_takes([field("id", str)]),
            "take/move": lambda: editor.move(field("id", str), _word()),
            "meaning": set_meaning,
            "recording": set_recording,
            "recording/forget": lambda: meanings.set_recording(field("word", str), None),
            "confirmed": lambda: served.habits.keep_confirmed(field("on", bool)),
            "confirmed/forget": editor.forget_confirmed,
            "counts": lambda: served.habits.keep_counts(field("on", bool)),
        },
    )
    return routes


def _add_posts(routes: Blueprint, changes: dict[str, Callable[[], None]]) -> None:
    for path, change in changes.items():

        def view(change: Callable[[], None] = change) -> ResponseReturnValue:
            change()
            return _DONE

        routes.add_url_rule(f"/{path}", path, view, methods=["POST"])


def _page() -> str:
    page: str = field("page", str)
    return page


def _word() -> str | None:
    word: str | None = field("word", str, NULL)
    return word
