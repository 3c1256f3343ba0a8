"""Run a program for each word. The word is data: no shell ever sees it."""

import contextlib
import json
import os
import re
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
from lipread.common.numbers import NUMBER
from lipread.outputs.failures import Fail
from lipread.outputs.observer import Observer, State
from lipread.outputs.worker import Worker
from lipread.recognise.reading import Reading

TIMEOUT_S = 30.0
WORD = "{word}"
_PATIENCE_S = 5.0
_QUOTED = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*" """, re.VERBOSE | re.DOTALL)
# A single & or ; inside an argument is more likely part of a URL.
_SHELL_SYNTAX = re.compile(r"[<>|`]|&&|\$[({A-Za-z_]|[&;](?!\S)|(?<!\S)[&;]")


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
        program, *rest = map(expand_home, arguments)
        if not (found := shutil.which(folder / program if "/" in program else program)):
            raise WrongCallError(f"cannot run {program!r}: no such program, or not executable")
        return cls((str(Path(found).absolute()), *rest), folder)

    def given_the_word(self) -> "Command":
        return self if WORD in self.arguments else Command((*self.arguments, WORD), self.folder)


def expand_home(text: str) -> str:
    return str(Path.home()) + text[1:] if text.startswith("~/") else text


def _split(text: str) -> list[str]:
    text = text.replace("\\", "/") if sys.platform == "win32" else text
    try:
        arguments = shlex.split(text)
    except ValueError as error:
        raise WrongCallError(f"cannot split the command: {str(error).lower()}") from None
    if _SHELL_SYNTAX.search(_QUOTED.sub("-", text)):
        raise WrongCallError(
            "commands run without a shell; for pipes and redirection, use a script, "
            """or: sh -c 'echo "$LIPREAD_WORD" >> words.txt'"""
        )
    return arguments


class Commands(Observer):
    """They run one at a time, in the order said. Urgent words have a queue to themselves."""

    def __init__(
        self,
        command_for: Callable[[str], Command | None],
        fail: Fail,
        is_urgent: Callable[[str], bool | None] = lambda _: False,
    ) -> None:
        self._command_for, self._is_urgent = command_for, is_urgent
        self._ordinary, self._urgent = self._workers = [Worker("command", fail) for _ in range(2)]
        self._running: set[subprocess.Popen[bytes]] = set()
        # Standard output is for readings alone, and descriptor 2 is muted while a graph loads.
        self._output = os.dup(2)

    def on_start(self, live: bool) -> None:
        for worker in self._workers:
            worker.patience_s = _PATIENCE_S if live else None

    def on_word(self, word: str, reading: Reading) -> None:
        if command := self._command_for(word):
            worker = self._urgent if self._is_urgent(word) else self._ordinary
            worker.submit(partial(self._run, command, word, reading), word)

    def on_mistake(self, word: str) -> None:
        for worker in self._workers:
            worker.withdraw(word)

    def on_state(self, state: State) -> None:
        if state.paused:
            self._ordinary.withdraw()

    def check(self) -> None:
        for worker in self._workers:
            worker.check()

    def finish(self) -> None:
        for worker in self._workers:
            worker.wait()

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        for worker in self._workers:
            worker.wait(timeout_s=1.0)
        for process in list(self._running):
            _kill(process)
        os.close(self._output)

    def _run(self, command: Command, word: str, reading: Reading) -> None:
        # The variables that stand in for options hold the camera's and the broker's passwords.
        hidden = ("LIPREAD_SOURCE", "LIPREAD_MQTT", "LIPREAD_RUN", "NOTIFY_SOCKET")
        environment = {key: value for key, value in os.environ.items() if key not in hidden}
        environment |= {"LIPREAD_WORD": word, "LIPREAD_CONFIDENCE": f"{reading.confidence:.4f}"}
        number = environment["LIPREAD_NUMBER"] = reading.number or ""
        program, *arguments = command.arguments
        arguments = [word if each == WORD else each.replace(NUMBER, number) for each in arguments]
        name = Path(program).name
        try:
            process = subprocess.Popen(
                [program, *arguments],
                cwd=command.folder,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=self._output,
                stderr=self._output,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise LipreadError(f"cannot start {name}: {error}") from error
        self._running.add(process)
        try:
            process.communicate(f"{json.dumps(reading.to_json())}\n".encode(), TIMEOUT_S)
        except subprocess.TimeoutExpired:
            _kill(process)
            raise LipreadError(
                f"{name} was stopped, since it ran for more than {TIMEOUT_S:g} s"
            ) from None
        finally:
            self._running.discard(process)
        if process.returncode:
            raise LipreadError(f"{name} failed with status {process.returncode}")


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """With whatever it has started."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
