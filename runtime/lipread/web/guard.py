"""Who may use the page: its own host names, its own origin, and the token."""

import re
import secrets

from flask import Flask, Response, g, request
from werkzeug.exceptions import Forbidden, Unauthorized

from lipread.web.addresses import as_ip, is_loopback, own_names

_COOKIE = "lipread_token"
_COOKIE_AGE_S = 365 * 24 * 3600
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    # Over plain HTTP on a network, browsers do not say that an <img> is another site's.
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """`host` is the address that is served. Without a `token`, only loopback names are taken."""

    def __init__(self, host: str, token: str | None) -> None:
        self._token = token
        self._names = {host.lower(), *own_names()}
        self._tickets: set[str] = set()

    def protect(self, app: Flask) -> None:
        app.before_request(self._admit)
        app.after_request(self._seal)

    def ticket(self) -> str:
        """Stands for the token once: every user of a machine sees a browser's command line."""
        self._tickets.add(ticket := secrets.token_urlsafe(16))
        return ticket

    def _admit(self) -> None:
        host = request.headers.get("Host", "").lower()
        if not self._is_own(host):
            raise Forbidden("this is not a name of this machine; use the link that was printed")
        if _is_cross_site(host):
            raise Forbidden("requests from other sites are refused")
        if self._token and not self._shows(self._token):
            raise Unauthorized(
                "this needs the token; open the link that `lipread serve --link` prints"
            )
        g.admitted = True

    def _is_own(self, host: str) -> bool:
        """A site that points its own name at this machine would count as the same origin."""
        if not (match := _HOST.fullmatch(host)):
            return False
        name = match[1] or match[2]
        return is_loopback(name) or bool(self._token and (as_ip(name) or name in self._names))

    def _shows(self, token: str) -> bool:
        linked = request.args.get("token")
        if linked in self._tickets:
            self._tickets.discard(linked)
            return True
        bearer = request.authorization.token if request.authorization else None
        shown = filter(None, (linked, bearer, request.cookies.get(_COOKIE)))
        return any(secrets.compare_digest(one.encode(), token.encode()) for one in shown)

    def _seal(self, response: Response) -> Response:
        response.headers.update(_HEADERS)
        if response.status_code == Unauthorized.code:
            response.headers["WWW-Authenticate"] = "Bearer"
        if self._token and request.path == "/" and g.get("admitted"):
            response.set_cookie(_COOKIE, self._token, _COOKIE_AGE_S, httponly=True, samesite="Lax")
        return response


def _is_cross_site(host: str) -> bool:
    if request.headers.get("Origin", f"http://{host}").lower() != f"http://{host}":
        return True
    follows_link = request.path == "/" and request.headers.get("Sec-Fetch-Dest") == "document"
    site = request.headers.get("Sec-Fetch-Site", "none")
    return site not in ("same-origin", "none") and not follows_link
