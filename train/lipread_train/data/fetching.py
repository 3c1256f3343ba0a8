"""Ask a busy server patiently."""

import email.utils
import http.client
import importlib.metadata
import ssl
import time
import urllib.request
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.error import HTTPError

import click

from lipread.common.errors import LipreadError

Outcome = TypeVar("Outcome")

_TIMEOUT_S = 60
_WAITS_S = (2, 4, 8, 16, 32, 64)
_LONGEST_WAIT_S = 900
_BUSY = (408, 429, 500, 502, 503, 504)
_BROKEN_OFF = (
    ConnectionResetError,
    ConnectionAbortedError,
    TimeoutError,
    ssl.SSLEOFError,
    http.client.IncompleteRead,
)


def open_url(url: str, first_byte: int = 0) -> Any:
    """Zenodo asks each client to name itself."""
    headers = {"User-Agent": f"lipread/{importlib.metadata.version('lipread')} (data set download)"}
    if first_byte:
        headers["Range"] = f"bytes={first_byte}-"
    return urllib.request.urlopen(urllib.request.Request(url, None, headers), timeout=_TIMEOUT_S)


def persist(
    url: str, attempt: Callable[[], Outcome], progress: Callable[[], int] = lambda: 0
) -> Outcome:
    """Repeat `attempt` while its failures may pass. One that gets further renews the patience."""
    furthest, waits_s = progress(), iter(_WAITS_S)
    while True:
        try:
            return attempt()
        except (OSError, http.client.HTTPException) as error:
            if progress() > furthest:
                furthest, waits_s = progress(), iter(_WAITS_S)
            usual_s, asked_s = next(waits_s, None), _retry_after_s(error)
            if usual_s is None or asked_s > _LONGEST_WAIT_S or not _may_pass(error):
                when = f" in {asked_s / 60:.0f} minutes" if asked_s > _LONGEST_WAIT_S else ""
                raise LipreadError(
                    f"cannot fetch {url}: {error}; "
                    f"run the command again{when} to go on where it stopped"
                ) from error
            wait_s = max(usual_s, asked_s)
            click.echo(f"{error}; trying again in {wait_s:.0f} s.", err=True)
            time.sleep(wait_s)


def _may_pass(error: Exception) -> bool:
    if isinstance(error, HTTPError):
        return error.code in _BUSY
    return isinstance(error, _BROKEN_OFF) or isinstance(getattr(error, "reason", 0), _BROKEN_OFF)


def _retry_after_s(error: Exception) -> float:
    """The header holds seconds or a date."""
    value = error.headers.get("Retry-After", "").strip() if isinstance(error, HTTPError) else ""
    if value.isdecimal():
        return float(value)
    date = email.utils.parsedate_tz(value)
    return email.utils.mktime_tz(date) - time.time() if date else 0.0
