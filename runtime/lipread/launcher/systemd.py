"""Put the unit in place and take it away, through sudo where needed."""

import logging
import os
import subprocess
from pathlib import Path

from lipread.common.errors import LipreadError
from lipread.launcher.unit import SECRETS_PATH, UNIT_NAME, UNIT_PATH

_BOOTED_WITH_SYSTEMD = Path("/run/systemd/system")

_log = logging.getLogger(__name__)


def install(unit: str, secrets: str, user: str) -> None:
    _need_systemd()
    try:
        # Or the user's sound server would end with their last login.
        _as_root("loginctl", "enable-linger", user)
    except (LipreadError, OSError) as error:
        _log.warning("%s, so sound may stop when %s logs out", error, user)
    if secrets:
        _write(SECRETS_PATH, secrets, "600")  # systemd reads it as root.
    _write(UNIT_PATH, unit, "644")
    if not secrets:
        _as_root("rm", "-f", str(SECRETS_PATH))
    _as_root("systemctl", "daemon-reload")
    _as_root("systemctl", "enable", "--quiet", UNIT_NAME)
    try:
        _as_root("systemctl", "restart", UNIT_NAME)
    except LipreadError:
        raise LipreadError(
            "the service is installed but did not start; `journalctl -u lipread` says why"
        ) from None


def remove() -> bool:
    """Whether there was a service."""
    if not UNIT_PATH.exists():
        return False
    _need_systemd()
    _as_root("systemctl", "disable", "--quiet", "--now", UNIT_NAME)
    _as_root("rm", "-f", str(UNIT_PATH), str(SECRETS_PATH))
    _as_root("systemctl", "daemon-reload")
    return True


def _need_systemd() -> None:
    if not _BOOTED_WITH_SYSTEMD.is_dir():
        raise LipreadError("this system does not run systemd; --dry-run prints the unit")


def _write(path: Path, text: str, mode: str) -> None:
    """Through standard input, since sudo logs its command line."""
    _as_root("install", "-m", mode, "/dev/null", str(path))
    _as_root("tee", str(path), text=text)


def _as_root(*command: str, text: str = "") -> None:
    sudo = ["sudo"] if os.geteuid() else []
    done = subprocess.run([*sudo, *command], input=text.encode(), stdout=subprocess.DEVNULL)
    if done.returncode:
        raise LipreadError(f"`{' '.join([*sudo, *command])}` failed")
