"""Check the installation. Whatever may be broken is imported only inside its check."""

import importlib.metadata
import importlib.util
import platform
import shlex
import sys
from pathlib import Path

from lipread.common.errors import LipreadError
from lipread.launcher.finding import Finding

_PIP = f"{shlex.quote(sys.executable)} -m pip"
_OPENCV_PACKAGES = (
    "opencv-python",
    "opencv-python-headless",
    "opencv-contrib-python",
    "opencv-contrib-python-headless",
)


def check_numpy() -> Finding:
    version = _version("numpy")
    if not version:
        return Finding("numpy", "fail", "not installed", f"run: {_PIP} install numpy")
    if int(version.split(".")[0]) >= 2 and _version("tflite-runtime") and not _has_litert():
        detail = f"{version}, but tflite-runtime is built for numpy 1"
        return Finding("numpy", "fail", detail, f"run: {_PIP} install 'numpy<2'")
    if importlib.util.find_spec("picamera2"):
        from lipread.video.picam import import_picamera2

        try:
            import_picamera2()
        except LipreadError as error:
            return Finding("numpy", "fail", f"{version}, and picamera2 is broken", str(error))
    return Finding("numpy", "ok", version)


def check_opencv() -> Finding:
    installed = {name: found for name in _OPENCV_PACKAGES if (found := _version(name))}
    # They all unpack into one cv2 folder, so removing only one would break the other.
    removal = f"{_PIP} uninstall -y {' '.join(installed)} && " if installed else ""
    numpy = f" numpy=={_version('numpy')}" if _version("numpy") else ""
    fix = f"run: {removal}{_PIP} install opencv-python-headless{numpy}"
    # Copies in different folders, a venv's and the system's, only hide one another.
    folders = [importlib.metadata.distribution(name).locate_file("") for name in installed]
    if len(set(map(str, folders))) < len(folders):
        return Finding("OpenCV", "fail", f"installed twice: {', '.join(installed)}", fix)
    try:
        import cv2
    except (ImportError, AttributeError) as error:
        return Finding("OpenCV", "fail", f"does not import: {_first_line(error)}", fix)
    return Finding("OpenCV", "ok", cv2.__version__)


def check_interpreter(model: Path | None) -> Finding:
    """By loading the model, which is the only proof."""
    package = "ai-edge-litert" if _has_litert() else "tflite-runtime"
    if not _version(package):
        return Finding(
            "interpreter", "fail", "not installed", f"run: {_PIP} install ai-edge-litert"
        )
    detail = f"{package} {_version(package)} on Python {platform.python_version()}"
    try:
        from lipread.reader import LipReader

        LipReader(model)
    except LipreadError as error:
        return Finding("interpreter", "fail", f"{detail} cannot load the model", str(error))
    except Exception as error:  # A binary mismatch shows as nearly any kind.
        fix = f"fix what fails above, or run: {_PIP} install --force-reinstall --no-deps {package}"
        return Finding("interpreter", "fail", f"{detail}: {_first_line(error)}", fix)
    return Finding("interpreter", "ok", detail)


def check_sound(language: str) -> Finding:
    """Only a warning, since many set-ups have no speaker."""
    from lipread.outputs.player import check_player, play
    from lipread.outputs.tones import Tone
    from lipread.outputs.voice import Voice

    try:
        check_player()
        count = Voice(language).sound_of("1 2 3")
    except LipreadError as error:
        return Finding("sound", "warn", "--speak will not work", str(error))
    try:
        play(Tone.CAMERA_READY.to_sound())
        play(count)
    except LipreadError:
        fix = (
            "for --speak, plug in a speaker and choose it in `sudo raspi-config` (System Options, "
            "Audio); `aplay -l` lists what is found"
        )
        return Finding("sound", "warn", "nothing can be played", fix)
    return Finding("sound", "ok", "played four notes and a count; if silent, raise the volume")


def _has_litert() -> bool:
    return _version("ai-edge-litert") is not None


def _version(package: str) -> str | None:
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        return None


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
