import os
from pathlib import Path

import pytest
from hypothesis import settings

import lipread  # noqa: F401  (silences OpenCV, so it comes before any test imports cv2)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent
RELEASED = ROOT / "tests/released"
"""What each format version stored, made from drawn mouths."""
DATA = Path(os.environ.get("LIPREAD_DATA", ROOT.parent / "shared" / "data")).resolve()


@pytest.fixture(scope="session")
def data():
    """The folder of real video."""
    if not (DATA / "grid").is_dir():
        pytest.skip(f"no real video at {DATA}; set LIPREAD_DATA")
    return DATA


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Keep the tests away from the profiles, settings and caches of whoever runs them."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"):
            patch.setenv(name, str(tmp_path_factory.mktemp(name.lower())))
        # And from their sound server.
        patch.setenv("XDG_RUNTIME_DIR", str(tmp_path_factory.mktemp("runtime")))
        patch.delenv("PULSE_SERVER", raising=False)
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true" and (DATA / "grid").is_dir():
        report.outcome = "failed"
        report.longrepr = f"nothing may skip in CI when the data is present: {report.longrepr}"
    return report
