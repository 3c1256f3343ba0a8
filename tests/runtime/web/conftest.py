import contextlib

import pytest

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
