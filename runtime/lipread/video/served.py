"""Ask a server whether a URL is a file, which the decoder does not tell."""

import http.client
import urllib.request
from urllib.parse import unquote, urlsplit

_BARE_SOCKETS = frozenset({"tcp", "tls", "udp", "rtp", "srt", "unix"})
_TIMEOUT_S = 1.0


def is_served_whole(url: str) -> bool | None:
    """Whether the server states a length in bytes, as a camera cannot. None if it will not say."""
    scheme = url.partition(":")[0].lower()
    if scheme not in ("http", "https"):
        return scheme not in _BARE_SOCKETS
    try:
        with _open(url) as response:
            return response.length is not None
    except (OSError, ValueError, http.client.HTTPException) as error:
        # An encoder that serves its own stream takes one client, and refuses the next.
        return False if isinstance(getattr(error, "reason", None), ConnectionError) else None


def _open(url: str) -> http.client.HTTPResponse:
    """Not HEAD, which many cameras lack. Only the headers are read."""
    parts = urlsplit(url)
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    logins = urllib.request.HTTPPasswordMgrWithDefaultRealm()
    logins.add_password(None, bare, unquote(parts.username or ""), unquote(parts.password or ""))
    response: http.client.HTTPResponse = urllib.request.build_opener(
        urllib.request.HTTPDigestAuthHandler(logins), urllib.request.HTTPBasicAuthHandler(logins)
    ).open(bare, timeout=_TIMEOUT_S)
    return response
