"""The routes."""

from collections.abc import Callable
from typing import IO, Any

from flask import Flask, Response, request
from flask.json.provider import DefaultJSONProvider
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from lipread.common.errors import LipreadError, WrongCallError
from lipread.conversation.lesson import Lesson
from lipread.segment.clip import Timing
from lipread.web.guard import Guard
from lipread.web.served import ServedReader
from lipread.web.uploads import BusyError

_MAX_JSON_BYTES = 100_000
_READ_PARAMETERS = ("start", "end", "fps", "mouth")
_FLAGS = {"": True, "1": True, "true": True, "0": False, "false": False}
_DONE = "", 204
_STEERING: dict[str, Callable[[Lesson], None]] = {
    "continue": lambda _: None,
    "skip": Lesson.skip,
    "redo": Lesson.redo,
    "undo": Lesson.undo,
    "keep": Lesson.keep_anyway,
}


class _OrderedJson(DefaultJSONProvider):
    sort_keys = False


def create_app(served: ServedReader, guard: Guard) -> Flask:
    app = Flask(__name__)
    app.json = _OrderedJson(app)
    guard.protect(app)
    for kind in (HTTPException, LipreadError, OSError):
        app.register_error_handler(kind, _refusal)

    @app.get("/")
    def page() -> ResponseReturnValue:
        return app.send_static_file("index.html")

    @app.post("/api/read")
    def read() -> ResponseReturnValue:
        name, video = _upload()
        try:
            reading = served.uploads.read(video, _timing(), _mouth(served.settings.mouth))
        except LipreadError as error:
            return {"file": name, "error": str(error)}, _status(error)
        return {"file": name} | reading.to_json()

    @app.get("/api/state")
    def state() -> ResponseReturnValue:
        return served.to_json()

    @app.get("/api/picture")
    def picture() -> ResponseReturnValue:
        jpeg = served.view.picture()
        return Response(jpeg, mimetype="image/jpeg") if jpeg else _DONE

    @app.get("/api/words")
    def words() -> ResponseReturnValue:
        return served.words_json()

    @app.post("/api/pause")
    def pause() -> ResponseReturnValue:
        served.conversation.pause(_field("paused", bool))
        return _DONE

    @app.post("/api/built-in")
    def built_in() -> ResponseReturnValue:
        served.choose_built_in(_field("chosen", bool))
        return _DONE

    @app.post("/api/correct")
    def correct() -> ResponseReturnValue:
        served.correct(_field("id", str), _field("word", str, type(None)))
        return _DONE

    @app.post("/api/forget")
    def forget() -> ResponseReturnValue:
        served.forget(_field("word", str, type(None)))
        return _DONE

    @app.post("/api/lesson")
    def teach() -> ResponseReturnValue:
        served.teach(
            _field("words", list), _field("takes", int), _field("ignore", int), _field("page", str)
        )
        return _DONE

    @app.post(f"/api/lesson/<any({', '.join(_STEERING)}):action>")
    def steer(action: str) -> ResponseReturnValue:
        served.conversation.steer(_STEERING[action], _field("turn", int), _field("page", str))
        return _DONE

    @app.post("/api/lesson/stop")
    def stop() -> ResponseReturnValue:
        served.conversation.stop_lesson()
        return _DONE

    @app.post("/api/lesson/showing")
    def showing() -> ResponseReturnValue:
        served.conversation.note_showing(_field("page", str), _field("turn", int, type(None)))
        return _DONE

    return app


def _upload() -> tuple[str, IO[bytes]]:
    # Anything else is the video itself, even though curl calls its --data-binary a form.
    if request.mimetype != "multipart/form-data":
        return "upload", request.stream
    files = request.files.getlist("file")
    if len(files) != 1:
        raise WrongCallError("send one video, as the body or as the form field 'file'")
    if request.form:
        raise WrongCallError(f"give {', '.join(_READ_PARAMETERS)} in the URL, not in the form")
    return files[0].filename or "upload", files[0].stream


def _timing() -> Timing:
    if unknown := request.args.keys() - {*_READ_PARAMETERS, "token"}:
        raise WrongCallError(f"{unknown.pop()!r} is not one of {', '.join(_READ_PARAMETERS)}")
    return Timing(_number("start"), _number("end"), _number("fps"))


def _number(name: str) -> float | None:
    text = request.args.get(name)
    try:
        return None if text is None else float(text)
    except ValueError:
        raise WrongCallError(f"{name} must be a number, not {text!r}") from None


def _mouth(default: bool) -> bool:
    if (flag := _FLAGS.get(request.args.get("mouth", str(default)).lower())) is None:
        raise WrongCallError("mouth must be true or false")
    return flag


def _field(name: str, *kinds: type) -> Any:
    """Never optional: a missing word would be taken for null, the examples of what to ignore."""
    request.max_content_length = _MAX_JSON_BYTES
    body = request.get_json()
    if not (isinstance(body, dict) and type(body.get(name, ...)) in kinds):
        raise WrongCallError(f"the JSON object needs {name!r}, of type {kinds[0].__name__}")
    return body[name]


def _refusal(error: Exception) -> ResponseReturnValue:
    text = error.description if isinstance(error, HTTPException) else str(error)
    if request.path == "/":
        return Response(f"lipread: {text}\n", _status(error), mimetype="text/plain")
    return {"error": text}, _status(error)


def _status(error: Exception) -> int:
    if isinstance(error, HTTPException):
        return error.code or 500
    kinds = {WrongCallError: 400, BusyError: 503, LipreadError: 422}
    return next((status for kind, status in kinds.items() if isinstance(error, kind)), 500)
