"""Stream and broker addresses, which may hold passwords."""

import re

_SCHEME = re.compile(r"[a-z][a-z0-9+]+://", re.IGNORECASE)


def is_url(text: str) -> bool:
    return bool(_SCHEME.match(text))


def without_secrets(url: str) -> str:
    """Hide the login, and all after a "?" or "=", where cameras also take passwords."""
    # Not urlsplit: people paste passwords with "/" or "#" in them, which it takes for the path.
    start, _, rest = url.partition("://")
    login, at, place = rest.rpartition("@")
    if re.search(r"/.*[?=]", login):
        return f"{start}://***"  # The "@" may be part of a password in the query.
    place = re.sub(r"([?=]).*", r"\1***", place, flags=re.DOTALL)
    return f"{start}://{'***@' if at else ''}{place}"
