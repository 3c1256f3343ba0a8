"""One run of the benchmarks: its environments, its measurements so far, and its targets."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import click

from lipread_train.measure.speed.clips import Clips

ROOT = Path(__file__).parents[4]
PYTHONS = {
    "LiteRT": Path(sys.executable),
    "tflite-runtime": ROOT / ".venv-tflite/bin/python",
    "MediaPipe": ROOT / ".venv-mediapipe/bin/python",
}
INTERPRETERS = ("LiteRT", "tflite-runtime")
PI4_MOBILENET_S = {"int8": 0.085, "float": 0.124}
"""MobileNetV1-224 on one thread of a Pi 4, from ncnn's published benchmark."""


class Finished(NamedTuple):
    stdout: str
    wall_s: float
    cpu_s: float
    peak_mb: float


class Session:
    def __init__(self, data, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.clips, self.folder = Clips(data, folder), folder
        self.targets = []
        self._answers = {}

    def measure(self, environment, probe, *arguments):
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

    def networks(self, interpreter):
        files = [self.folder / f"mobilenet-{kind}.tflite" for kind in ("float", "int8")]
        if not all(file.exists() for file in files):
            self.measure("LiteRT", "rivals.write_yardsticks", *files)
        return self.measure(interpreter, "product.networks", *files)

    def on_pi4(self, interpreter, seconds, words):
        """Project `seconds` of work, in which the int8 word network ran `words` times."""
        here = self.networks(interpreter)
        parts_s = {"int8": words * here["word"], "float": max(0, seconds - words * here["word"])}
        return sum(part_s * PI4_MOBILENET_S[kind] / here[kind] for kind, part_s in parts_s.items())

    def target(self, name, value, unit, *, most=None, least=None):
        met = value <= most if least is None else value >= least
        limit = f"≤ {most:g}{unit}" if least is None else f"≥ {least:g}{unit}"
        self.targets.append(
            (name, f"{float(f'{value:.3g}'):g}{unit}", limit, "yes" if met else "**no**")
        )


def run_process(*command):
    start_s = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        stdout = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"{' '.join(map(str, command[:5]))} failed")
    peak_mb = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Finished(stdout, time.perf_counter() - start_s, usage.ru_utime + usage.ru_stime, peak_mb)


def print_table(title, head, rows):
    click.echo(f"\n### {title}\n")
    for row in (head, ["---"] * len(head)):
        click.echo(f"| {' | '.join(row)} |")
    for row in rows:
        click.echo(f"| {' | '.join(row)} |")


def ms(seconds):
    return f"{1000 * seconds:,.{0 if seconds >= 0.1 else 1 if seconds >= 0.001 else 2}f} ms"
