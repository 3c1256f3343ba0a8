"""Try each graph on the TFLite interpreter of another Python, such as Pi OS Bookworm's."""

import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass

from lipread.common.errors import LipreadError
from lipread.common.tflite import INTERPRETERS, interpreter_name

OTHER_PYTHON_VARIABLE = "LIPREAD_OTHER_PYTHON"
RUNS, NOT_TRIED = "runs", "not tried"

_TIMEOUT_S = 120
_NAME = "from lipread.common.tflite import interpreter_name; print(interpreter_name())"
_RUN = (
    "import sys, numpy; from lipread.common.tflite import Graph; "
    "graph = Graph(sys.stdin.buffer.read()); graph(numpy.zeros(graph.input_shape, 'f'))"
)


@dataclass(frozen=True)
class OtherPython:
    command: str
    interpreter: str

    @classmethod
    def find(cls, command: str | None = None) -> "OtherPython | None":
        """The one named, or else the one in $LIPREAD_OTHER_PYTHON, if any."""
        if not (command := command or os.environ.get(OTHER_PYTHON_VARIABLE)):
            return None
        name = _execute(command, _NAME).stdout.decode(errors="replace").strip()
        if name not in INTERPRETERS:
            raise LipreadError(f"{command} is not a Python that has lipread installed")
        return cls(command, name)

    def try_graph(self, content: bytes) -> str:
        done = _execute(self.command, _RUN, content)
        if not done.returncode:
            return RUNS
        lines = done.stderr.decode(errors="replace").splitlines()
        errors = [line.partition("Error: ")[2] for line in lines if "Error: " in line]
        return f"fails: {errors[-1] if errors else 'the interpreter crashed'}"


def interpreter_support(
    graphs: Mapping[str, bytes], other: OtherPython | None
) -> dict[str, dict[str, str]]:
    """`graphs` must have been run in this process already."""
    return {
        name: dict.fromkeys(INTERPRETERS, NOT_TRIED)
        | ({other.interpreter: other.try_graph(content)} if other else {})
        | {interpreter_name(): RUNS}
        for name, content in graphs.items()
    }


def _execute(python: str, code: str, given: bytes = b"") -> "subprocess.CompletedProcess[bytes]":
    try:
        # -P, or a numpy.py in the current folder would be imported.
        command = [python, "-P", "-c", code]
        return subprocess.run(command, input=given, capture_output=True, timeout=_TIMEOUT_S)
    except OSError as error:
        raise LipreadError(f"cannot run {python}: {error.strerror}") from error
    except subprocess.TimeoutExpired as error:
        raise LipreadError(f"{python} gave no answer in {_TIMEOUT_S} s") from error
