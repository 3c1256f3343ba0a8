"""The default commands with the network cut off, traced so that native code is seen too."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.conftest import BRIEFLY
from tests.runtime.conversation.support import program

_CALLS = "connect,sendto,sendmsg,sendmmsg"
_COMMANDS = (
    "lipread demo",
    "lipread doctor clip.mp4",
    "lipread read clip.mp4",
    "lipread teach water --source water-1.mp4 --takes 1 --profile me",
    "lipread listen clip.mp4 --profile me",
    f"lipread-train fit DATA --out bundle {' '.join(BRIEFLY)}",
)


def run_offline(*command):
    """The addresses that it, its threads and its children tried to reach."""
    tracer = [program("strace"), "-f", "--seccomp-bpf", "-o", "calls.log", f"--trace={_CALLS}"]
    subprocess.run([*tracer, "--inject=connect:error=ENETUNREACH", *command], check=True)
    return re.findall(r"\{sa_family=AF_INET.*?\}", Path("calls.log").read_text())


@pytest.mark.parametrize("line", _COMMANDS, ids=lambda line: line.split()[1])
def test_it_works_and_tries_no_connection(line, home):
    name, *arguments = line.split()
    assert run_offline(Path(sys.executable).with_name(name), *arguments) == []


def test_a_connection_would_be_seen(home):
    to_itself = (
        "import errno, socket; own = socket.create_server(('127.0.0.1', 0))\n"
        "assert socket.socket().connect_ex(own.getsockname()) == errno.ENETUNREACH"
    )
    (address,) = run_offline(sys.executable, "-c", to_itself)
    assert "127.0.0.1" in address
