import contextlib

import pytest
from playwright.sync_api import sync_playwright

from lipread.conversation import showing
from tests.runtime.conversation.support import program
from tests.runtime.web.browsing import OFFLINE, Bedside
from tests.runtime.web.support import Served, said_video


@pytest.fixture(autouse=True)
def fresh_home(monkeypatch, tmp_path):
    for name in ("XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name.lower()))


@pytest.fixture(scope="session")
def face_video(tmp_path_factory):
    return said_video(tmp_path_factory.getbasetemp(), mouth=False)


@pytest.fixture
def serve():
    """Starts a reader whose outputs work, and whose loop does not run."""
    with contextlib.ExitStack() as stack:

        def start(**options):
            served = Served(**{"mouth": True} | options)
            stack.enter_context(served.reader.started())
            return served

        yield start


@pytest.fixture(scope="module")
def browser():
    path = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture
def bedside(browser, monkeypatch):
    # A busy machine may stall the browser, which is not what these tests are about.
    monkeypatch.setattr(showing, "UNWATCHED_S", 60)
    started = []
    with contextlib.ExitStack() as stack:
        yield lambda **options: started.append(Bedside(stack, browser, **options)) or started[-1]
    for one in started:
        assert one.faults == []
        assert all(url.startswith(one.url) for url in one.urls)
