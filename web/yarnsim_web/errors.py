"""Every failure as a status and a sentence: JSON for programs, a page for people."""

import logging
from typing import Final

from flask import Flask, render_template, request
from msgspec import Struct, json
from sqlalchemy.exc import DBAPIError
from werkzeug import Response
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from yarnsim.model.errors import InputError
from yarnsim.model.limits import MAX_UPLOAD_BYTES
from yarnsim.runner.tasks import TaskFailed
from yarnsim.store.database import Conflict, NotFound, cause_of

_STATUSES: Final = {InputError: 400, NotFound: 404, Conflict: 409, TaskFailed: 503}

log: Final = logging.getLogger(__name__)


class Failure(Struct, frozen=True, omit_defaults=True):
    """The body of every answer with a status of 400 or more."""

    error: str
    file: str | None = None
    line: int | None = None


def handle_errors(app: Flask) -> None:
    @app.errorhandler(Exception)
    def respond(error: Exception) -> Response:
        status, failure = _explain(error)
        if request.path.startswith("/api/") or "/ws/" in request.path:
            response = Response(json.encode(failure), status, mimetype="application/json")
        else:
            page = render_template("login.html" if status == 401 else "error.html", status=status, error=failure.error)
            response = Response(page, status, mimetype="text/html")
        if status == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
        if isinstance(error, HTTPException) and status == 405:
            response.allow.update(getattr(error, "valid_methods", ()))
        return response


def _explain(error: Exception) -> tuple[int, Failure]:
    if isinstance(error, RequestEntityTooLarge):
        most = f"{MAX_UPLOAD_BYTES // 2**20} MiB, in at most {request.max_form_parts:,} files and fields"
        return 413, Failure(f"the request is too large: the limit is {most}. A trace can be sent gzipped.")
    if isinstance(error, HTTPException):
        return error.code or 500, Failure(error.description or error.name)
    if isinstance(error, InputError) and error.location is not None:
        return 400, Failure(str(error), error.location.file, error.location.line)
    if isinstance(error, DBAPIError):
        log.error("the database does not answer: %s", cause_of(error))
        return 503, Failure(f"the database does not answer: {cause_of(error)}")
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return status, Failure(str(error))
    log.error("%s %s crashed", request.method, request.path, exc_info=error)
    return 500, Failure(f"yarnsim crashed with {type(error).__name__}; the server's log has the details")
