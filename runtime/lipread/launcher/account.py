"""The user that the service runs as."""

import os
import sys
from dataclasses import dataclass

from lipread.common.errors import LipreadError, WrongCallError

_DEVICE_GROUPS = ("video", "audio")
# Where profiles and programs are found. A service starts with none of a login's variables.
_CARRIED_OVER = ("PATH", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")


@dataclass(frozen=True)
class Account:
    name: str
    uid: int
    is_caller: bool
    groups: tuple[str, ...]
    environment: dict[str, str]

    @classmethod
    def find(cls, name: str | None) -> "Account":
        """By default the caller, or whoever called sudo: that is who has taught the profiles."""
        if sys.platform != "linux":
            raise LipreadError("a service needs Linux with systemd")
        import grp
        import pwd

        name = name or (os.environ.get("SUDO_USER") if os.geteuid() == 0 else None)
        try:
            user = pwd.getpwnam(name) if name else pwd.getpwuid(os.geteuid())
        except KeyError:
            raise WrongCallError(f"there is no user {name or os.geteuid()!r}") from None
        if user.pw_uid == 0:
            raise WrongCallError(
                "the service does not run as root; install it as the user who teaches the words, "
                "or name that user with --user"
            )
        is_caller = user.pw_uid == os.geteuid()
        # The user's sound server holds the speaker, and is reached through this folder.
        environment = {"XDG_RUNTIME_DIR": f"/run/user/{user.pw_uid}"}
        if is_caller:
            environment |= {key: os.environ[key] for key in _CARRIED_OVER if os.environ.get(key)}
        existing = {group.gr_name for group in grp.getgrall()}
        groups = tuple(group for group in _DEVICE_GROUPS if group in existing)
        return cls(user.pw_name, user.pw_uid, is_caller, groups, environment)
