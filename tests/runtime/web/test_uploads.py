import contextlib
import http.client
import io
import json
import random
import socket
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from click.testing import CliRunner
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from lipread import Reading
from lipread.cli.main import main
from lipread.web import addresses, uploads
from lipread.web.guard import NEEDS_TOKEN
from lipread.web.server import serving
from tests.runtime.clips import clip_of
from tests.runtime.conversation.support import eventually
from tests.runtime.web.support import TOKEN

BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def clip():
    return clip_of("seven", mouth=True)


@pytest.mark.parametrize("parameters", [{}, {"start": 0.5, "end": 1.2}, {"fps": 30}])
def test_the_answer_is_that_of_read(serve, parameters):
    path = clip_of("seven")
    options = [f"--{name}={value}" for name, value in parameters.items()]
    printed = json.loads(CliRunner().invoke(main, ["read", str(path), "--json", *options]).stdout)
    answer = serve(mouth=False).upload(path, **parameters).json
    assert list(answer.items()) == list((printed | {"file": "upload"}).items())
    assert answer["candidates"]


def test_a_form_gives_the_same_and_nothing_is_kept(serve, clip, tmp_path, monkeypatch):
    served = serve(mouth=False)
    monkeypatch.setattr(tempfile, "tempdir", str(temporary := tmp_path / "tmp"))
    temporary.mkdir()
    form = {"file": (io.BytesIO(clip.read_bytes()), "../<b>é.MP4")}
    answer = served.client.post("/api/read?mouth=true", data=form).json
    assert answer == served.upload(clip, mouth=1).json | {"file": "../<b>é.MP4"}
    assert "no face" in served.upload(clip).json["error"]
    assert list(temporary.iterdir()) == []


@pytest.mark.parametrize(
    ("body", "query", "status", "cause"),
    [
        (b"", "", 422, "empty"),
        (b"some text", "", 422, "not a video"),
        (b"#EXTM3U\n#EXTINF:1,\nclip.ts\n", "", 422, "not a video"),
        (b"ffconcat version 1.0\nfile upload\n", "", 422, "not a video"),
        (b"x", "start=soon", 400, "start must be a number"),
        (b"x", "start=nan", 400, "start must be a number"),
        (b"x", "start=2&end=1", 400, "later than start"),
        (b"x", "mouth=perhaps", 400, "true or false"),
        (b"x", "strat=1", 400, "'strat' is not one of"),
    ],
)
def test_bad_input_is_named(serve, body, query, status, cause):
    response = serve().client.post(f"/api/read?{query}", data=body)
    assert response.status_code == status
    assert response.json.keys() == {"file", "error"}
    assert cause in response.json["error"]


def test_a_form_needs_its_file_and_takes_no_other_field(serve):
    client = serve().client
    for form in ({"video": (io.BytesIO(), "a")}, {"file": (io.BytesIO(), "a"), "start": "1"}):
        assert client.post("/api/read", data=form).status_code == 400


def test_uploads_at_once_get_their_own_answers(serve, clip):
    served, clips = serve(), [clip, clip_of("one", mouth=True)] * 3
    expected = [served.upload(path).json for path in clips[:2]] * 3

    def send(path):
        return served.new_client().post("/api/read", data=path.read_bytes()).json

    with ThreadPoolExecutor(len(clips)) as pool:
        assert list(pool.map(send, clips)) == expected


def test_a_stuck_upload_holds_up_neither_listening_nor_the_page(serve, clip, monkeypatch):
    entered, release = threading.Event(), threading.Event()

    def stuck_frames(path, timing):
        entered.set()
        release.wait(30)
        yield None

    monkeypatch.setattr(uploads, "MAX_WAITING", 1)
    monkeypatch.setattr(uploads, "clip_frames", stuck_frames)
    served = serve()
    with ThreadPoolExecutor() as pool:
        stuck = pool.submit(served.new_client().post, "/api/read", data=b"x")
        assert entered.wait(30)
        assert len(served.play()) == 4
        assert served.upload(clip).status_code == 503
        served.reader.uploads.close()
        release.set()
        assert "stopping" in stuck.result().json["error"]


@contextlib.contextmanager
def listening(served):
    with addresses.bind("127.0.0.1", 0) as listener, serving(served.app, served.guard, listener):
        connection = http.client.HTTPConnection(*listener.getsockname(), timeout=20)
        with contextlib.closing(connection):
            yield connection


@pytest.mark.parametrize("extra", [{}, {"Expect": "100-continue"}])
@pytest.mark.parametrize(
    ("headers", "status", "error"),
    [
        ({"Content-Length": uploads.MAX_UPLOAD_BYTES + 1, **BEARER}, 413, uploads.TOO_LARGE),
        ({"Content-Length": 150_000_000}, 401, NEEDS_TOKEN),
        ({"Transfer-Encoding": "chunked"}, 401, NEEDS_TOKEN),
    ],
)
def test_a_body_is_refused_unread_while_a_slow_client_hangs(serve, extra, headers, status, error):
    with listening(serve()) as connection:
        with socket.create_connection((connection.host, connection.port)) as slow:
            slow.sendall(b"POST /api/read HTTP/1.1\r\nContent-Length: 9\r\n\r\nab")
            connection.request("POST", "/api/read", headers=headers | extra)
            response = connection.getresponse()
        assert (response.status, json.load(response)) == (status, {"error": error})


@pytest.mark.parametrize("how", ["body", "chunks", "form"])
def test_a_large_upload_is_stored_once_and_whole(serve, monkeypatch, tmp_path, how):
    served, content, found = serve(), random.Random(0).randbytes(3_000_000), []
    monkeypatch.setattr(tempfile, "tempdir", str(temporary := tmp_path / "tmp"))
    temporary.mkdir()

    def read(path, timing, mouth):
        links = [str(link.resolve()) for link in Path("/proc/self/fd").iterdir()]
        found.extend(
            [path.read_bytes(), {link for link in links if link.startswith(str(temporary))}]
        )
        return Reading()

    monkeypatch.setattr(served.reader.uploads, "read", read)
    body, headers = iter([content]) if how == "chunks" else content, BEARER
    if how == "form":
        boundary, body = encode_multipart({"file": FileStorage(io.BytesIO(content), "a.mp4")})
        headers = BEARER | {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    with listening(served) as connection:
        connection.request("POST", "/api/read", body, headers)
        assert connection.getresponse().status == 200
        eventually(lambda: not list(temporary.iterdir()))
    assert (found[0] == content, len(found[1])) == (True, 1)
