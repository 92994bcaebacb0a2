"""Takes a ResourceManager's apps, nodes and settings over REST. It asks only the address that it is given."""

import re
import time
from http.client import HTTPException, HTTPResponse
from typing import Final
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode, urljoin, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from yarnsim.model.errors import InputError, Location
from yarnsim.model.limits import MAX_FILE_BYTES

APPS: Final = "/ws/v1/cluster/apps"
NODES: Final = "/ws/v1/cluster/nodes"
CONF: Final = "/conf"

_USUAL_PORT: Final = 8088
_OWN_PAGES: Final = r"/(?:cluster|ws/v1|ui2|conf)(?:/.*)?$"  # as copied from a browser
_BY_HAND: Final = (
    "With Kerberos or single sign-on, save the answer yourself (curl --negotiate -u : URL), and run that file"
)


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: object, **__: object) -> None:
        return None


class ResourceManager:
    """`timeout` is in seconds, for each whole answer. `user` is for Hadoop's simple authentication."""

    def __init__(self, address: str, timeout: float, user: str | None = None) -> None:
        self.base = _base(address)
        self._timeout = timeout
        self._query = f"?{urlencode({'user.name': user})}" if user else ""

    def get(self, path: str) -> bytes:
        url, is_json = self.base + path, path != CONF
        request = Request(url + self._query, headers={"Accept": "application/json" if is_json else "application/xml"})
        deadline = time.monotonic() + self._timeout
        try:
            with build_opener(_NoRedirects).open(request, timeout=self._timeout) as response:
                content = _read(response, deadline)
                refresh = response.headers.get("Refresh", "")
        except HTTPError as error:
            with error:
                raise InputError(self._refusal(error), Location(url)) from None
        except (OSError, HTTPException, ValueError) as error:
            raise InputError(self._failure(error), Location(url)) from None
        if content.startswith((b"This is standby RM", b"There is no active RM")):  # with the status 200
            raise InputError(self._standby(refresh.partition("url=")[2]), Location(url))
        if not (content.lstrip().startswith(b"{") if is_json else b"<configuration" in content[:1000]):
            is_login = re.search(rb"(?i)password|log[ -]?in|sign[ -]?(?:in|on)", content[:100_000])
            cause = f"it answers with a login page. {_BY_HAND}" if is_login else "this is no ResourceManager's answer"
            raise InputError(cause, Location(url))
        return content

    def _refusal(self, error: HTTPError) -> str:
        target = error.headers.get("Location", "")
        if error.code in (401, 403):
            return f"it wants a login ({error.code}). With simple authentication, add --user NAME. {_BY_HAND}"
        if error.code == 307 and (not target or re.search(_OWN_PAGES, target.partition("?")[0])):
            return self._standby(target)
        if target:
            where = urljoin(self.base, target).partition("?")[0]
            return f"it redirects to {where!r}, which is not followed. If that is a login page: {_BY_HAND.lower()}"
        hint = "; is this the ResourceManager's web address, usually on port 8088?" if error.code == 404 else ""
        return f"it answers with the status {error.code}{hint}"

    def _standby(self, target: str) -> str:
        active = re.sub(_OWN_PAGES, "", target.partition("?")[0])
        advice = f"names {active!r} as the active one: import from there" if active else "knows of no active one"
        return f"this ResourceManager is a standby, and {advice}"

    def _failure(self, error: Exception) -> str:
        reason = error.reason if isinstance(error, URLError) else error
        if isinstance(reason, TimeoutError):
            return f"no whole answer within {self._timeout:g} s (--timeout)"
        if isinstance(reason, HTTPException):
            return "the answer is not HTTP, or breaks off; does the address need https://, or another port?"
        return f"no answer: {getattr(reason, 'strerror', None) or reason}"


def _base(address: str) -> str:
    try:
        parts = urlsplit(address if "://" in address else f"http://{address}")
        port = "" if parts.port or "://" in address else f":{_USUAL_PORT}"
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError
    except ValueError:
        raise InputError("expected the ResourceManager's web address, as in http://rm.example.com:8088") from None
    if parts.username is not None:
        raise InputError("the address cannot hold a name or a password; for simple authentication, add --user NAME")
    return f"{parts.scheme}://{parts.netloc}{port}{re.sub(_OWN_PAGES, '', parts.path).rstrip('/')}"


def _read(response: HTTPResponse, deadline: float) -> bytes:
    content = bytearray()
    while chunk := response.read1(2**20):
        content += chunk
        if time.monotonic() > deadline:
            raise TimeoutError
        if len(content) > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES // 2**20} MiB")
    if response.length:
        raise HTTPException
    return bytes(content)
