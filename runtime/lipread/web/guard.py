"""Who may use the page: its own host names, its own origin, and the token."""

import re
import secrets

from flask import Flask, Response, g, request
from werkzeug.exceptions import Forbidden, Unauthorized
from werkzeug.wrappers import Request

from lipread.web.addresses import as_ip, own_names

NEEDS_TOKEN = "this needs the token; open the link that `lipread serve --link` prints"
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
    """`host` is the address that is served. Loopback needs the token too: machines are shared."""

    def __init__(self, host: str, token: str) -> None:
        self._token = token
        self._names = {host.lower(), "localhost", *own_names()}
        self._tickets: set[str] = set()

    def protect(self, app: Flask) -> None:
        app.before_request(self._admit)
        app.after_request(self._seal)

    def ticket(self) -> str:
        """Stands for the token once: every user of a machine sees a browser's command line."""
        self._tickets.add(ticket := secrets.token_urlsafe(16))
        return ticket

    def has_token(self, asking: Request) -> bool:
        """This reads only the headers."""
        bearer = asking.authorization.token if asking.authorization else None
        shown = filter(None, (asking.args.get("token"), bearer, asking.cookies.get(_COOKIE)))
        return any(secrets.compare_digest(one.encode(), self._token.encode()) for one in shown)

    def _admit(self) -> None:
        host = request.headers.get("Host", "").lower()
        if not self._is_own(host):
            raise Forbidden("this is not a name of this machine; use the link that was printed")
        if _is_cross_site(host):
            raise Forbidden("requests from other sites are refused")
        if (linked := request.args.get("token", "")) in self._tickets:
            self._tickets.discard(linked)
        elif not self.has_token(request):
            raise Unauthorized(NEEDS_TOKEN)
        g.admitted = True

    def _is_own(self, host: str) -> bool:
        """A site that points its own name at this machine would count as the same origin."""
        if not (match := _HOST.fullmatch(host)):
            return False
        name = match[1] or match[2]
        return bool(as_ip(name)) or name in self._names

    def _seal(self, response: Response) -> Response:
        response.headers.update(_HEADERS)
        if response.status_code == Unauthorized.code:
            response.headers["WWW-Authenticate"] = "Bearer"
        if request.path == "/" and g.get("admitted"):
            response.set_cookie(_COOKIE, self._token, _COOKIE_AGE_S, httponly=True, samesite="Lax")
        return response


def _is_cross_site(host: str) -> bool:
    if request.headers.get("Origin", f"http://{host}").lower() != f"http://{host}":
        return True
    follows_link = request.path == "/" and request.headers.get("Sec-Fetch-Dest") == "document"
    site = request.headers.get("Sec-Fetch-Site", "none")
    return site not in ("same-origin", "none") and not follows_link
