"""One run of the benchmarks: its environments, its measurements so far, and its targets."""

import json
import math
import subprocess
import sys
from pathlib import Path

import click

from lipread_train.boards import MOBILENET_S
from lipread_train.measure.speed.clips import Clips
from lipread_train.measure.speed.probes import Figures

ROOT = Path(__file__).parents[4]
PYTHONS = {
    "LiteRT": Path(sys.executable),
    "tflite-runtime": ROOT / ".venv-tflite/bin/python",
    "MediaPipe": ROOT / ".venv-mediapipe/bin/python",
}
INTERPRETERS = ("LiteRT", "tflite-runtime")


class Session:
    def __init__(self, data: Path, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.clips, self.folder = Clips(data, folder), folder
        self.targets: list[tuple[str, ...]] = []
        self._answers: dict[object, Figures] = {}

    def measure(self, environment: str, probe: str, *arguments: object) -> Figures:
        """Run "module.function" in a process of its own, once however often it is asked for."""
        module, name = probe.split(".")
        call = (
            "-m",
            f"lipread_train.measure.speed.{module}",
            name,
            json.dumps(arguments, default=str),
        )
        command = (PYTHONS[environment], *call)
        if command not in self._answers:
            if not command[0].exists():
                raise click.ClickException(f"{command[0]} is missing; `make bench` builds it")
            result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
            if result.returncode:
                raise click.ClickException(f"{probe} failed:\n{result.stderr[-2000:]}")
            self._answers[command] = json.loads(result.stdout.splitlines()[-1])
        return self._answers[command]

    def networks(self, interpreter: str) -> Figures:
        files = [self.folder / f"mobilenet-{kind}.tflite" for kind in ("float", "int8")]
        if not all(file.exists() for file in files):
            self.measure("LiteRT", "rivals.write_yardsticks", *files)
        return self.measure(interpreter, "product.networks", *files)

    def on_pi4(self, interpreter: str, seconds: float, words: float) -> float:
        """Project `seconds` of work, in which the int8 word network ran `words` times."""
        here = self.networks(interpreter)
        parts_s = {"int8": words * here["word"], "float": max(0, seconds - words * here["word"])}
        there = MOBILENET_S["Pi 4"]
        return sum(part_s * there[kind] / here[kind] for kind, part_s in parts_s.items())

    def target(
        self, name: str, value: float, unit: str, *, most: float = math.inf, least: float = 0
    ) -> None:
        met = least <= value <= most
        limit = f"≥ {least:g}{unit}" if least else f"≤ {most:g}{unit}"
        self.targets.append(
            (name, f"{float(f'{value:.3g}'):g}{unit}", limit, "yes" if met else "NO")
        )
