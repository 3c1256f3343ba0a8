import pytest

from lipread.web import classroom
from lipread.web.playback import Pacer
from tests.runtime.web.support import Served, said_video


@pytest.fixture(autouse=True)
def fresh_home(monkeypatch, tmp_path):
    for name in ("XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name.lower()))


@pytest.fixture(autouse=True)
def page_counts_as_open(monkeypatch):
    monkeypatch.setattr(classroom, "UNWATCHED_S", 1e9)


@pytest.fixture(scope="session")
def mouth_video(tmp_path_factory):
    return said_video(tmp_path_factory.getbasetemp(), mouth=True)


@pytest.fixture(scope="session")
def face_video(tmp_path_factory):
    return said_video(tmp_path_factory.getbasetemp(), mouth=False)


@pytest.fixture
def serve(monkeypatch, mouth_video):
    """Starts a station whose video plays at full speed."""
    monkeypatch.setattr(Pacer, "on_moment", lambda self, moment: None)
    started = []

    def start(**options):
        started.append(Served(**{"source": mouth_video, "mouth": True} | options))
        return started[-1]

    yield start
    for served in started:
        served.station.close()
