"""The application: the page, reading a clip, and how a failure is answered."""

from flask import Flask, render_template_string, request
from flask.json.provider import DefaultJSONProvider
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from lipread.common.errors import LipreadError, WrongCallError
from lipread.segment.clip import Timing
from lipread.web.bodies import uploaded_file
from lipread.web.guard import Guard
from lipread.web.routes import conversation_routes, word_routes
from lipread.web.served import ServedReader
from lipread.web.uploads import BusyError

_READ_PARAMETERS = ("start", "end", "fps", "mouth")
_FLAGS = {"": True, "1": True, "true": True, "0": False, "false": False}
_REFUSED_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>lipread</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<h1>This page is locked</h1>
<p>Scan lipread's QR code again, or ask whoever set it up for the link.</p>
<p>For that person: {{ text }}.</p>"""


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
        with uploaded_file() as (name, video):
            try:
                reading = served.uploads.read(video, _timing(), _mouth(served.settings.mouth))
            except LipreadError as error:
                return {"file": name, "error": str(error)}, _status(error)
        return {"file": name} | reading.to_json()

    app.register_blueprint(conversation_routes(served), url_prefix="/api")
    app.register_blueprint(word_routes(served), url_prefix="/api")
    return app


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


def _refusal(error: Exception) -> ResponseReturnValue:
    text = error.description if isinstance(error, HTTPException) else str(error)
    if request.path == "/":
        return render_template_string(_REFUSED_PAGE, text=text), _status(error)
    return {"error": text}, _status(error)


def _status(error: Exception) -> int:
    if isinstance(error, HTTPException):
        return error.code or 500
    kinds = {WrongCallError: 400, BusyError: 503, LipreadError: 422}
    return next((status for kind, status in kinds.items() if isinstance(error, kind)), 500)
