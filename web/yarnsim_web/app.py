"""The Flask app."""

import gzip
from typing import Final

from flask import Flask, request
from werkzeug import Response
from werkzeug.routing import BaseConverter, IntegerConverter

from yarnsim.model.limits import MAX_UPLOAD_BYTES
from yarnsim_web import pages, resource_manager
from yarnsim_web.access import is_loopback, protect
from yarnsim_web.api.areas import AREAS
from yarnsim_web.assets import serve_assets
from yarnsim_web.errors import handle_errors
from yarnsim_web.workspace import EXTENSION, Workspace

_WORTH_COMPRESSING: Final = 4096


class _Id(IntegerConverter):
    regex = r"[0-9]{1,9}"  # fits a database's integer


class _Key(BaseConverter):
    regex = r"[0-9a-f]{20}"


def create_app(workspace: Workspace, token: str | None = None) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_UPLOAD_BYTES, MAX_FORM_MEMORY_SIZE=MAX_UPLOAD_BYTES)
    app.extensions[EXTENSION] = workspace
    app.url_map.converters |= {"int": _Id, "key": _Key}
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    serve_assets(app)
    protect(app, token)
    handle_errors(app)
    app.after_request(_compress)
    app.register_blueprint(pages.blueprint)
    app.register_blueprint(resource_manager.blueprint)
    for area in AREAS:
        app.register_blueprint(area.blueprint)
    for name in ("base.html", "parts.html", "run.html"):  # once, and not in each worker while its first visitor waits
        app.jinja_env.get_template(name)
    return app


def _compress(response: Response) -> Response:
    """Over a network only: on loopback it takes longer than it saves."""
    is_large = response.status_code == 200 and (response.content_length or 0) > _WORTH_COMPRESSING
    if is_large and request.accept_encodings["gzip"] and not is_loopback(request.remote_addr or ""):
        response.direct_passthrough = False
        response.set_data(gzip.compress(response.get_data(), compresslevel=1))
        response.content_encoding = "gzip"
        response.vary.add("Accept-Encoding")
    return response
