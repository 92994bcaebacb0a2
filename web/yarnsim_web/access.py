"""Who may use the server.

Without a token it answers only to the names of the loopback address, which defeats DNS rebinding. With one it answers
to any name, but only to those who hold the token. In both cases another site's page can change nothing.
"""

import hashlib
import hmac
from ipaddress import ip_address
from typing import Final
from urllib.parse import quote, urlencode, urlsplit

from flask import Flask, redirect, request
from werkzeug import Response
from werkzeug.exceptions import Forbidden, Unauthorized

_READS: Final = ("GET", "HEAD", "OPTIONS")
_COOKIE_DAYS: Final = 30
_HEADERS: Final = {
    # Plotly adds <style> elements of its own. Nothing else that is inline is allowed.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src-elem 'self' 'unsafe-inline'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def protect(app: Flask, token: str | None) -> None:
    @app.before_request
    def admit() -> Response | None:
        if token is None and not is_loopback(urlsplit(f"//{request.host}").hostname or ""):
            raise Forbidden("without a token this server answers only to localhost; start it with --token")
        if _is_cross_site() and (request.method not in _READS or _is_hidden_from_the_user()):
            raise Forbidden("a page of another site cannot use this server")
        return None if token is None or request.endpoint == "static" else _check_token(token)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response


def _is_cross_site() -> bool:
    """Browsers send at least one of these headers with a write. Other clients send neither."""
    if site := request.headers.get("Sec-Fetch-Site"):  # unlike Host, this survives a proxy
        return site not in ("same-origin", "none")
    return request.origin is not None and request.origin.partition("://")[2].lower() != request.host.lower()


def _is_hidden_from_the_user() -> bool:
    """Following a shared link is fine. Having an image tag start a replay is not."""
    return request.headers.get("Sec-Fetch-Dest", "document") != "document"


def _check_token(token: str) -> Response | None:
    # Cookies ignore ports, so each token has a cookie of its own; and its value is of no use as a token.
    session = hmac.new(token.encode(), b"session", hashlib.sha256).hexdigest()
    cookie = f"yarnsim-{hashlib.sha256(session.encode()).hexdigest()[:8]}"
    bearer = request.authorization
    if _same(request.cookies.get(cookie), session) or (bearer and _same(bearer.token or bearer.password, token)):
        return None
    is_page = request.blueprint in ("pages", None)
    offered = request.values.get("token") if is_page else None
    if not _same(offered, token):
        raise Unauthorized("that token is wrong" if offered or bearer else "this server needs its token")
    rest = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
    response = redirect(f"{quote(request.path)}?{rest}".removesuffix("?"), 303)
    response.set_cookie(
        cookie, session, max_age=_COOKIE_DAYS * 86_400, httponly=True, samesite="Lax", secure=request.is_secure
    )
    return response


def _same(offered: str | None, secret: str) -> bool:
    return offered is not None and hmac.compare_digest(offered.encode(), secret.encode())
