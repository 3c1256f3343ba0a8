import ast
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.runtime.clips import clip_of

WORKSTATION_ONLY = {"tensorflow", "keras", "scipy", "sklearn", "mtcnn", "mediapipe", "pickle"}


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("runtime", {"lipread_convert", "lipread_train", "tests", *WORKSTATION_ONLY}),
        ("converters", {"lipread_train", "tests"}),
        ("train", {"tests"}),
        ("models", {"lipread", "lipread_convert", "lipread_train", "tests"}),
    ],
)
def test_imports_run_one_way(folder, forbidden):
    files = list((ROOT / folder).rglob("*.py"))
    assert files
    assert [(file, name) for file in files for name in imported_by(file) if name in forbidden] == []


def test_tensorflow_is_imported_in_one_place():
    files = [file for part in ("converters", "train") for file in (ROOT / part).rglob("*.py")]
    sites = [file.name for file in files if {"tensorflow", "keras"} & set(imported_by(file))]
    assert sites == ["backend.py"]


def test_reading_loads_no_tensorflow_and_opens_no_socket():
    program = """
import sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and print(event))
from lipread.cli.main import main
main(["read", sys.argv[1]], standalone_mode=False)
print(*{name.partition(".")[0] for name in sys.modules})
"""
    command = [sys.executable, "-c", program, clip_of("one")]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    _reading, modules = result.stdout.splitlines()
    assert not (WORKSTATION_ONLY - {"pickle"}) & set(modules.split())
    assert result.stderr == ""
