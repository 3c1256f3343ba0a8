"""What a request carries: a few JSON fields, or a file."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from flask import request
from werkzeug.sansio.multipart import Data, Epilogue, Field, File, MultipartDecoder, NeedData

from lipread.common.errors import WrongCallError

MAX_JSON_BYTES = 100_000
NULL = type(None)
_CHUNK_BYTES = 1 << 16
_ONE_FILE = "send one file, as the body or as the form field 'file', and all else in the URL"


def field(name: str, *kinds: type) -> Any:
    """Never optional: a missing word would be taken for null, the examples of what to ignore."""
    request.max_content_length = MAX_JSON_BYTES
    body = request.get_json()
    if not (isinstance(body, dict) and type(body.get(name, ...)) in kinds):
        raise WrongCallError(f"the JSON object needs {name!r}, of type {kinds[0].__name__}")
    return body[name]


def new_upload_file() -> IO[bytes]:
    """The sender's name for it is not used: FFmpeg tells the format from the content."""
    return tempfile.NamedTemporaryFile(prefix="lipread-")


@contextmanager
def uploaded_file() -> Iterator[tuple[str, Path]]:
    """Its name, and where it lies. A large one is never copied: the temporary folder may be RAM."""
    with ExitStack() as stack:
        body = request.environ["wsgi.input"]
        if not isinstance(getattr(body, "name", None), str):
            body = stack.enter_context(new_upload_file())
            shutil.copyfileobj(request.stream, body)
        body.seek(0)
        path = Path(body.name)
        # Anything else is the file itself, even though curl calls its --data-binary a form.
        is_form = request.mimetype == "multipart/form-data"
        yield (is_form and _unwrap(body, path)) or "upload", path


def _unwrap(form: IO[bytes], path: Path) -> str:
    """Overwrite a form with the file in it, always behind the reading. Returns the file's name."""
    decoder = MultipartDecoder(
        request.mimetype_params.get("boundary", "").encode(), 4 * _CHUNK_BYTES
    )
    name = None
    with path.open("r+b") as content:
        try:
            while not isinstance(event := decoder.next_event(), Epilogue):
                if isinstance(event, NeedData):
                    decoder.receive_data(form.read(_CHUNK_BYTES) or None)
                elif isinstance(event, Data):
                    content.write(event.data)
                elif isinstance(event, File) and event.name == "file" and name is None:
                    name = event.filename
                elif isinstance(event, File | Field):
                    raise WrongCallError(_ONE_FILE)
        except ValueError:
            raise WrongCallError("the form is damaged, or cut short") from None
        content.truncate()
    if name is None:
        raise WrongCallError(_ONE_FILE)
    return name
