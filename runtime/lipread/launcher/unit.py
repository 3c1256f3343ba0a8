"""The text of the systemd unit, and of the file that holds its secrets."""

import re
import sys
from collections.abc import Mapping
from pathlib import Path

from lipread.common.errors import WrongCallError
from lipread.launcher.account import Account
from lipread.launcher.invocation import Invocation

UNIT_NAME = "lipread.service"
UNIT_PATH = Path("/etc/systemd/system", UNIT_NAME)
SECRETS_PATH = Path("/etc/lipread.env")

_UNIT = """\
# Written by `lipread service install`, which replaces it when run again.
[Unit]
Description=lipread lip reader
# The user's own systemd runs the sound server, also when nobody is logged in.
Wants=user@{uid}.service
After=network.target sound.target user@{uid}.service
# Never give up: someone may depend on it.
StartLimitIntervalSec=0

[Service]
Type=notify
User={user}
SupplementaryGroups={groups}
WorkingDirectory=-{folder}
{environment}
ExecStart={command}
Restart=on-failure
RestartSec=5
# Frames feed the watchdog, so a camera or reader that hangs is restarted.
WatchdogSec=60
# What was said stays out of the journal, and frames stay out of core dumps.
StandardOutput=null
StandardError=journal
LimitCORE=0
NoNewPrivileges=yes
ProtectSystem=full

[Install]
WantedBy=multi-user.target
"""


def unit_text(invocation: Invocation, account: Account, folder: Path) -> str:
    """`folder` is where the user stands, so that every relative path means the same."""
    # -P keeps a folder called "lipread" there from being imported.
    python = [_quoted(sys.executable), "-P", "-m", "lipread"]
    arguments = [_quoted(argument.replace("$", "$$")) for argument in invocation.arguments]
    environment = [f"Environment={_quoted(f'{k}={v}')}" for k, v in account.environment.items()]
    if invocation.secrets:
        environment.append(f"EnvironmentFile={SECRETS_PATH}")
    return _UNIT.format(
        user=account.name,
        uid=account.uid,
        groups=" ".join(account.groups),
        # The slash keeps a space or a backslash from ending the line.
        folder=_one_line(str(folder)).replace("%", "%%").rstrip("/") + "/",
        environment="\n".join(environment),
        command=" ".join([*python, *arguments]),
    )


def secrets_text(secrets: Mapping[str, str]) -> str:
    escaped = {name: re.sub(r'([\\"$`])', r"\\\1", _one_line(v)) for name, v in secrets.items()}
    return "".join(f'{name}="{value}"\n' for name, value in escaped.items())


def _quoted(text: str) -> str:
    """As one word of a unit file, where "%" starts a specifier even inside quotes."""
    text = _one_line(text).replace("%", "%%")
    if re.fullmatch(r"[\w=/.,:+-]+", text, re.ASCII):
        return text
    return '"' + re.sub(r'([\\"])', r"\\\1", text) + '"'


def _one_line(text: str) -> str:
    if re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", text):
        raise WrongCallError(
            "a service's options and folder must be plain text, with no line break or tab"
        )
    return text
