"""Run a program for each word. The word is data: no shell ever sees it."""

import contextlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from lipread.common.errors import LipreadError, WrongCallError
from lipread.outputs.observer import Observer
from lipread.outputs.worker import Worker
from lipread.recognise.reading import Reading

TIMEOUT_S = 30.0
WORD = "{word}"
_LIVE_BACKLOG = 4
_SHELL_SYNTAX = {"|", "||", "&", "&&", "<", ">", ">>"}


@dataclass(frozen=True)
class Command:
    arguments: tuple[str, ...]
    folder: Path

    @classmethod
    def parse(cls, command: str | Sequence[str], folder: Path) -> "Command":
        """`command` is split as a shell would split it, and runs in `folder`."""
        arguments = _split(command) if isinstance(command, str) else list(command)
        if not arguments or any("\0" in argument for argument in arguments):
            raise WrongCallError("the command is empty, or not text")
        if WORD in arguments[0] or any(WORD in part and part != WORD for part in arguments):
            raise WrongCallError(
                f"{WORD} must be a whole argument; in a script, use the variable LIPREAD_WORD"
            )
        program, *rest = (str(Path.home()) + a[1:] if a.startswith("~/") else a for a in arguments)
        if not (found := shutil.which(folder / program if "/" in program else program)):
            raise WrongCallError(f"cannot run {program!r}: no such program, or not executable")
        return cls((str(Path(found).absolute()), *rest), folder)

    def given_the_word(self) -> "Command":
        return self if WORD in self.arguments else Command((*self.arguments, WORD), self.folder)


def _split(text: str) -> list[str]:
    try:
        arguments = shlex.split(text.replace("\\", "/") if sys.platform == "win32" else text)
    except ValueError as error:
        raise WrongCallError(f"cannot split the command: {str(error).lower()}") from None
    if _SHELL_SYNTAX.intersection(arguments):
        raise WrongCallError(
            "commands run without a shell; for pipes and redirection, use a script, "
            """or: sh -c 'echo "$LIPREAD_WORD" >> words.txt'"""
        )
    return arguments


class Commands(Observer):
    """Each command has a worker of its own, so a stuck one holds up no other."""

    def __init__(self, command_for: Callable[[str], Command | None]) -> None:
        self._command_for = command_for
        self._workers: dict[Command, Worker] = {}
        self._running: set[subprocess.Popen[bytes]] = set()
        self._backlog: int | None = None
        # Standard output is for readings alone, and descriptor 2 is muted while a graph loads.
        self._output = os.dup(2)

    def on_start(self, live: bool) -> None:
        self._backlog = _LIVE_BACKLOG if live else None

    def on_word(self, word: str, reading: Reading) -> None:
        if command := self._command_for(word):
            if command not in self._workers:
                self._workers[command] = Worker(Path(command.arguments[0]).name)
                self._workers[command].backlog = self._backlog
            self._workers[command].submit(partial(self._run, command, word, reading))

    def check(self) -> None:
        for worker in self._workers.values():
            worker.check()

    def finish(self) -> None:
        for worker in self._workers.values():
            worker.wait()

    def close(self) -> None:
        for worker in self._workers.values():
            worker.close()
        for worker in self._workers.values():
            worker.wait(timeout_s=1.0)
        for process in list(self._running):
            _kill(process)
        os.close(self._output)

    def _run(self, command: Command, word: str, reading: Reading) -> None:
        # The variables that stand in for options hold the camera's and the broker's passwords.
        hidden = ("LIPREAD_SOURCE", "LIPREAD_MQTT", "LIPREAD_RUN", "NOTIFY_SOCKET")
        environment = {name: value for name, value in os.environ.items() if name not in hidden}
        environment |= {"LIPREAD_WORD": word, "LIPREAD_CONFIDENCE": f"{reading.confidence:.4f}"}
        try:
            process = subprocess.Popen(
                [word if argument == WORD else argument for argument in command.arguments],
                cwd=command.folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=self._output,
                stderr=self._output,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise LipreadError(f"cannot start it: {error}") from error
        self._running.add(process)
        try:
            process.communicate(f"{json.dumps(reading.to_json())}\n".encode(), TIMEOUT_S)
        except subprocess.TimeoutExpired:
            _kill(process)
            raise LipreadError(f"stopped, since it ran for more than {TIMEOUT_S:g} s") from None
        finally:
            self._running.discard(process)
        if process.returncode:
            raise LipreadError(f"failed with status {process.returncode}")


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """With whatever it has started."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
