"""Text as sound, through espeak-ng or Piper. Both are GPL, and run as programs."""

import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lipread.common.errors import LipreadError, WrongCallError, needs_extra
from lipread.common.files import scratch_folder, user_folder
from lipread.common.sound import Sound
from lipread.common.words import tidy_word

_ESPEAK_WORDS_A_MINUTE = 175
_ESPEAK_TIMEOUT_S = 30.0
_PIPER_TIMEOUT_S = 600.0
_PIPER_NICENESS = 15


class Espeak:
    def __init__(self, language: str, rate: float = 1.0) -> None:
        if not shutil.which("espeak-ng"):
            raise LipreadError("speaking needs espeak-ng; run: sudo apt install espeak-ng")
        speed = str(round(_ESPEAK_WORDS_A_MINUTE * rate))
        self._command = ["espeak-ng", "-v", language, "-s", speed, "-b", "1", "--stdin"]
        try:
            self._run("-q", "")
        except LipreadError:
            raise WrongCallError(
                f"espeak-ng has no language {language!r}; `espeak-ng --voices` lists them"
            ) from None

    def render(self, text: str) -> Sound:
        return Sound.from_wav(self._run("--stdout", text))

    def _run(self, option: str, text: str) -> bytes:
        try:
            return subprocess.run(
                [*self._command, option],
                input=_as_line(text),
                capture_output=True,
                timeout=_ESPEAK_TIMEOUT_S,
                check=True,
            ).stdout
        except (OSError, subprocess.SubprocessError) as error:
            raise LipreadError("espeak-ng failed; see `lipread doctor`") from error


class Piper:
    """Loading a voice takes seconds and much memory, so it renders many texts at once, and ends."""

    def __init__(self, model: Path, rate: float = 1.0) -> None:
        with needs_extra("voice"):
            if not importlib.util.find_spec("piper"):
                raise ModuleNotFoundError(name="piper-tts")
        self._command = [sys.executable, "-P", "-m", "piper", f"--model={model}"]
        self._command += ["--sentence-silence=0.2"]
        # A voice has a pace of its own, which this option would replace.
        self._command += [f"--length-scale={1 / rate}"] if rate != 1 else []
        status = model.stat()
        self.identity = f"{model} {status.st_size} {status.st_mtime_ns} {rate}"
        """Changes whenever the same text would sound different."""
        self._process: subprocess.Popen[bytes] | None = None

    def render(self, texts: Sequence[str]) -> list[Sound]:
        try:
            (parent := user_folder("cache")).mkdir(mode=0o700, parents=True, exist_ok=True)
            with scratch_folder(parent) as folder:
                self._run(folder, b"".join(map(_as_line, texts)))
                paths = sorted(folder.glob("*.wav"), key=lambda path: int(path.stem))  # By time.
                if len(paths) != len(texts):
                    raise LipreadError("Piper left out a sentence")
                return [Sound.from_wav(path.read_bytes()) for path in paths]
        except (OSError, subprocess.TimeoutExpired) as error:
            raise LipreadError(f"Piper failed: {error}") from error

    def stop(self) -> None:
        if process := self._process:
            process.kill()

    def _run(self, folder: Path, lines: bytes) -> None:
        with subprocess.Popen(
            [*self._command, f"--output-dir={folder}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            # ONNX Runtime reports its use to Microsoft unless it is told not to.
            env=os.environ | {"PYTHONUTF8": "1", "ORT_DISABLE_TELEMETRY": "1"},
        ) as self._process:
            try:
                with suppress(AttributeError, OSError):  # Frames come first.
                    os.setpriority(os.PRIO_PROCESS, self._process.pid, _PIPER_NICENESS)
                self._process.communicate(lines, _PIPER_TIMEOUT_S)
            finally:
                self._process.kill()
        if self._process.returncode:
            raise LipreadError("Piper failed; if the voice's files are damaged, fetch them again")


def _as_line(text: str) -> bytes:
    """Both take text in double brackets for phonemes, and espeak-ng drops the last byte."""
    return f"{tidy_word(text).replace('[', '[ ')}\n".encode(errors="replace")
