"""`download grid`, against a loopback server that answers as Zenodo's API is known to."""

import hashlib
import io
import json
import random
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from lipread_train.data import fetching
from lipread_train.data.layouts import list_clips
from tests.train.data.helpers import run

VIDEO = random.Random(0).randbytes(200_000)
ALIGNMENT = b"0 12500 sil\n12500 25000 bin\n"


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


ARCHIVES = {
    "alignments.zip": zipped(
        {"alignments/s1/bbaf2n.align": ALIGNMENT, "alignments/s6/bbae8n.align": ALIGNMENT}
    ),
    "s1.zip": zipped({"s1/bbaf2n.mpg": VIDEO, "__MACOSX/s1/._bbaf2n.mpg": "", "s1/Thumbs.db": ""}),
    "s5.zip": zipped({"../../bbae8n.mpg": VIDEO[::-1]}),
}


class Record(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.agents.add(self.headers["User-Agent"])
        if refusal := next(self.server.refusals, None):
            if refusal[0]:
                self.send_response(refusal[0])
                self.send_header("Retry-After", refusal[1])
                self.end_headers()
            return
        if self.path == "/record":
            files = [
                {"key": key, "size": len(body), "checksum": f"md5:{hashlib.md5(body).hexdigest()}"}
                for key, body in ARCHIVES.items()
            ]
            self.answer(200, json.dumps({"files": files}).encode())
            return
        name = self.path.removeprefix("/record/files/").removesuffix("/content")
        first = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.asked.append((name, first))
        first = first if self.server.resumes else 0
        self.answer(206 if first else 200, self.server.archives[name][first:])

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: self.server.breaks_after])

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Record) as server:
        server.archives, server.asked = dict(ARCHIVES), []
        server.resumes, server.breaks_after = True, None
        server.agents, server.refusals = set(), iter(())
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def waits_s(monkeypatch):
    waits_s = []
    monkeypatch.setattr(fetching, "time", SimpleNamespace(sleep=waits_s.append, time=lambda: 0))
    return waits_s


def download(server, folder, speakers):
    record = f"http://127.0.0.1:{server.server_port}/record"
    return run("download", "grid", folder, "--speakers", speakers, "--record", record)


def test_what_is_fetched_is_a_data_set_and_is_not_fetched_twice(server, tmp_path):
    assert download(server, tmp_path / "grid", "1").exit_code == 0
    assert download(server, tmp_path / "grid", "s1,S5").exit_code == 0
    assert server.asked == [("alignments.zip", 0), ("s1.zip", 0), ("s5.zip", 0)]
    listing = list_clips(tmp_path / "grid")
    assert [(clip.speaker, clip.word) for clip in listing.clips] == [("s1", "bin"), ("s5", "bin")]
    assert [path.name for path in (tmp_path / "grid/s1").iterdir()] == ["bbaf2n.mpg"]
    assert [path.name for path in tmp_path.iterdir()] == ["grid"]
    assert not list(tmp_path.rglob("*.zip"))


def test_a_download_that_keeps_breaking_goes_on_while_it_gets_further(server, tmp_path, waits_s):
    server.breaks_after = 20_000
    assert download(server, tmp_path, "s1").exit_code == 0
    assert (server.asked[-1], set(waits_s)) == (("s1.zip", 200_000), {2})
    assert (tmp_path / "s1/bbaf2n.mpg").read_bytes() == VIDEO


@pytest.mark.parametrize("resumes", [True, False])
def test_one_that_gets_nowhere_gives_up_and_can_be_resumed(server, tmp_path, resumes):
    server.breaks_after, server.resumes = 50_000, False
    broken = download(server, tmp_path, "s1")
    assert (broken.exit_code, (tmp_path / "s1").exists()) == (1, False)
    assert "run the command again" in broken.stderr
    server.breaks_after, server.resumes = None, resumes
    assert download(server, tmp_path, "s1").exit_code == 0
    assert server.asked[-1] == ("s1.zip", 50_000)
    assert (tmp_path / "s1/bbaf2n.mpg").read_bytes() == VIDEO


def test_a_busy_server_is_waited_for_as_it_asks(server, tmp_path, waits_s):
    date, hang_up = "Thu, 01 Jan 1970 00:01:30 GMT", (None,)
    server.refusals = iter([(429, "60"), (504, "soon"), None, hang_up, (503, date)])
    assert download(server, tmp_path, "s1").exit_code == 0
    assert waits_s == [60, 4, 2, 90]
    assert [agent.partition("/")[0] for agent in server.agents] == ["lipread"]


@pytest.mark.parametrize(("refusal", "text"), [((404, ""), "404"), ((429, "3600"), "60 minutes")])
def test_what_waiting_cannot_mend_ends_at_once(server, tmp_path, waits_s, refusal, text):
    server.refusals = iter([refusal])
    assert text in download(server, tmp_path, "s1").stderr
    assert waits_s == []


def test_a_wrong_checksum_is_refused_and_fetched_afresh(server, tmp_path):
    server.archives["s1.zip"] = ARCHIVES["s1.zip"][::-1]
    assert "does not match its checksum" in download(server, tmp_path, "s1").stderr
    assert not (tmp_path / "s1").exists()
    server.archives = ARCHIVES
    assert download(server, tmp_path, "s1").exit_code == 0


@pytest.mark.parametrize(
    ("speakers", "status", "message"),
    [("s21", 2, "except s21"), ("ann", 2, "no video of"), ("s1-s2", 1, "does not list 's2.zip'")],
)
def test_a_speaker_that_is_not_there_is_named_at_once(server, tmp_path, speakers, status, message):
    result = download(server, tmp_path, speakers)
    assert (result.exit_code, server.asked) == (status, [])
    assert message in result.stderr
