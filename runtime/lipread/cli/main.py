"""The `lipread` command."""

import atexit
import gc
import os

import click

from lipread.cli.common import Commands

# On patches this small, OpenCV's other threads only spin. Programs that import lipread keep theirs.
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")

_NAMES = (
    "demo",
    "read",
    "listen",
    "serve",
    "teach",
    "profile",
    "record",
    "voice",
    "service",
    "doctor",
    "bench",
)


@click.group(cls=Commands, modules={name: f"lipread.cli.{name}" for name in _NAMES})
@click.version_option(package_name="lipread")
def main() -> None:
    """Read words from lips, offline."""
    # Searching numpy's objects for cycles on the way out would take a tenth of a `read`.
    atexit.register(gc.freeze)
