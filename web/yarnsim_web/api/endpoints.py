"""Endpoints as typed functions. Their annotations check the request, encode the answer and make the OpenAPI document.

A parameter named `query` or `body` is a Struct, read from that part of the request. The others come from the path.
"""

import re
from collections.abc import Callable
from io import BytesIO
from typing import Annotated, Any, Final, get_origin, get_type_hints

import msgspec
from flask import Blueprint, request, send_file
from msgspec import Meta, Struct
from werkzeug import Response
from werkzeug.exceptions import RequestEntityTooLarge, UnsupportedMediaType

from yarnsim.model.errors import InputError
from yarnsim.model.limits import MAX_EDITED_BYTES, MAX_TIME, MAX_UPLOAD_BYTES

MULTIPART: Final = "multipart/form-data"
PATH_PARAMETER: Final = re.compile(r"<(\w+):(\w+)>")  # its converter and its name

Id = Annotated[int, Meta(ge=1, le=999_999_999)]
Time = Annotated[int, Meta(ge=0, le=MAX_TIME, description="Virtual milliseconds.")]
Line = Annotated[str, Meta(max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Label = Annotated[str, Meta(max_length=200, pattern=r"^ *[^\x00-\x20][^\x00-\x1f]*$")]
Edited = Annotated[str, Meta(max_length=MAX_EDITED_BYTES)]


class Request(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class File(Request, frozen=True, kw_only=True):
    """In JSON, a file is given as `text` or as `base64`. In a multipart form it is an ordinary file field."""

    name: Label
    text: str = ""
    base64: bytes = b""

    @property
    def content(self) -> bytes:
        return self.base64 or self.text.encode()


def by_name(*given: File | None) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for file in filter(None, given):
        if files.setdefault(file.name, file.content) != file.content:
            raise InputError(f"two of the files are named {file.name}")
    return files


class Download(Struct, frozen=True):
    name: str
    content: bytes


class Endpoint(Struct, frozen=True):
    method: str
    path: str
    view: Callable[..., Any]
    hints: dict[str, Any]
    status: int
    takes_forms: bool

    @property
    def template(self) -> str:
        return "/api" + PATH_PARAMETER.sub(r"{\2}", self.path)

    @property
    def summary(self) -> str:
        return (self.view.__doc__ or "").partition("\n")[0]


class Area:
    def __init__(self, title: str) -> None:
        self.title = title
        self.blueprint = Blueprint(title, __name__, url_prefix="/api")
        self.endpoints: list[Endpoint] = []

    def route[View: Callable[..., Any]](
        self, method: str, path: str, status: int = 200, takes_forms: bool = False
    ) -> Callable[[View], View]:
        def register(view: View) -> View:
            hints = get_type_hints(view, include_extras=True)
            endpoint = Endpoint(
                method, path, view, hints, 204 if hints["return"] is type(None) else status, takes_forms
            )
            self.endpoints.append(endpoint)
            self.blueprint.add_url_rule(path, view.__name__, lambda **ids: _call(endpoint, ids), methods=[method])
            return view

        return register


def _call(endpoint: Endpoint, arguments: dict[str, Any]) -> Response:
    try:
        if "query" in endpoint.hints:
            arguments["query"] = msgspec.convert(request.args.to_dict(), endpoint.hints["query"], strict=False)
        if "body" in endpoint.hints:
            arguments["body"] = _read_body(endpoint.hints["body"], endpoint.takes_forms)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise InputError(f"the request is not valid: {_in_plain_words(error)}") from None
    answer = endpoint.view(**arguments)
    if isinstance(answer, Download):
        return send_file(BytesIO(answer.content), "application/octet-stream", True, answer.name)
    if answer is None:
        return Response(status=endpoint.status)
    return Response(msgspec.json.encode(answer), endpoint.status, {"Cache-Control": "no-store"}, "application/json")


def _in_plain_words(error: Exception) -> str:
    """msgspec writes "Expected `str` of length <= 200 - at `$.name`"."""
    cause, _, place = str(error).replace("`", "").partition(" - at $.")
    if longest := re.fullmatch(r"Expected (\w+) of length <= (\d+)", cause):
        return f"{place} has more than {int(longest[2]):,} {'characters' if longest[1] == 'str' else 'entries'}"
    if cause.startswith("Expected str matching"):
        return f"{place} must be one line of text, and not blank"
    return f"{place}: {cause}" if place else cause


def _read_body(kind: Any, takes_forms: bool) -> Any:
    if takes_forms and request.mimetype == MULTIPART:
        return msgspec.convert(_form_fields(kind), kind, strict=False)
    if len(request.get_data()) >= MAX_UPLOAD_BYTES:  # a body of unstated length is cut off there
        raise RequestEntityTooLarge
    if request.get_data() and not request.is_json:
        raise UnsupportedMediaType("send JSON, with the header Content-Type: application/json")
    return msgspec.json.decode(request.get_data() or b"{}", type=kind)


def _form_fields(kind: Any) -> dict[str, Any]:
    """A browser also sends the fields that were left empty. They count as not given."""
    given: dict[str, list[Any]] = {}
    for name, text in request.form.items(multi=True):
        if text.strip():
            given.setdefault(name, []).append(text)
    for name, file in request.files.items(multi=True):
        if file.filename:
            given.setdefault(name, []).append({"name": file.filename, "base64": file.read()})
    lists = {field.name for field in msgspec.structs.fields(kind) if get_origin(_bare(field.type)) is list}
    return {name: values if name in lists else values[-1] for name, values in given.items()}


def _bare(kind: Any) -> Any:
    return kind.__origin__ if get_origin(kind) is Annotated else kind
