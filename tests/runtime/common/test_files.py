import signal
import subprocess
import sys

import pytest

from lipread.common.files import clear_drafts, private_file, scratch_folder

_KILLED_WRITER = """
import os, pathlib, sys
from lipread.common.files import private_file
with private_file(pathlib.Path(sys.argv[1])) as file:
    file.write(b"a face")
    os.kill(os.getpid(), 9)
"""


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "file"
    with private_file(path) as file:
        file.write(b"old")
    with pytest.raises(KeyboardInterrupt), private_file(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path]
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"old", 0o600)


def test_the_next_writer_clears_what_a_killed_one_left(tmp_path):
    killed = subprocess.run([sys.executable, "-c", _KILLED_WRITER, tmp_path / "lost"])
    assert killed.returncode == -signal.SIGKILL and any(tmp_path.iterdir())
    (tmp_path / ".draft-of my letter").touch()
    with private_file(tmp_path / "next"):
        pass
    assert sorted(path.name for path in tmp_path.iterdir()) == [".draft-of my letter", "next"]


def test_a_draft_in_use_stays(tmp_path):
    with scratch_folder(tmp_path) as folder:
        clear_drafts(tmp_path, own_folder=True)
        assert folder.is_dir()
    assert not any(tmp_path.iterdir())
