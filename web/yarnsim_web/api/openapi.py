"""The OpenAPI document, made from the endpoints' annotations and docstrings."""

import inspect
from collections.abc import Sequence
from functools import cache
from typing import Any, Final

from msgspec import json

from yarnsim.runner.history import ENGINE
from yarnsim_web.api.endpoints import MULTIPART, PATH_PARAMETER, Area, Download, Endpoint
from yarnsim_web.errors import Failure

_CONVERTERS: Final = {
    "int": {"type": "integer", "minimum": 1, "maximum": 999_999_999},
    "key": {"type": "string", "pattern": "^[0-9a-f]{20}$"},
}
_JSON: Final = "application/json"


def describing(areas: Sequence[Area]) -> Area:
    api = Area("Description")
    document = cache(lambda: _document([*areas, api]))

    @api.route("GET", "/openapi.json")
    def get_openapi() -> dict[str, Any]:
        """This document."""
        return document()

    return api


def fields_of(endpoint: Endpoint) -> dict[str, str]:
    """What a request may hold, each field with a few words on it."""
    [whole], parts = json.schema_components(
        [endpoint.hints.get("query") or endpoint.hints.get("body")], ref_template="{name}"
    )
    fields: dict[str, str] = {}
    for choice in (parts[each["$ref"]] for each in whole.get("anyOf", [whole]) if "$ref" in each):
        fields |= {name: _in_words(field, name in choice["required"]) for name, field in choice["properties"].items()}
    if tags := whole.get("discriminator"):
        fields[tags["propertyName"]] = _in_words({"enum": list(tags["mapping"])}, is_required=True)
    return fields


def _in_words(schema: dict[str, Any], is_required: bool) -> str:
    field = next((each for each in schema.get("anyOf", ()) if each.get("type") != "null"), {}) | schema
    words = [" or ".join(f"`{each}`" for each in field.get("enum", ())) or field.get("type", "a file")]
    if is_required:
        words.append("required")
    elif field.get("default"):
        words.append(f"by default `{field['default']}`")
    return f"{', '.join(words)}. {field.get('description', '')}"


def _document(areas: Sequence[Area]) -> dict[str, Any]:
    endpoints = [(area.title, endpoint) for area in areas for endpoint in area.endpoints]
    parts = ("query", "body", "return")
    kinds = [Failure, *(each.hints[part] for _, each in endpoints for part in parts if part in each.hints)]
    found, components = json.schema_components(kinds, ref_template="#/components/schemas/{name}")
    schemas = dict(zip(kinds, found, strict=True))
    paths: dict[str, dict[str, Any]] = {}
    for tag, endpoint in endpoints:
        operation = {"tags": [tag], **_operation(endpoint, schemas, components)}
        paths.setdefault(endpoint.template, {})[endpoint.method.lower()] = operation
    return {
        "openapi": "3.1.0",
        "info": {"title": "yarnsim", "version": ENGINE},
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "security": [{}, {"token": []}],
    }


def _operation(endpoint: Endpoint, schemas: dict[Any, Any], components: dict[str, Any]) -> dict[str, Any]:
    hints = endpoint.hints
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": _CONVERTERS[converter]}
        for converter, name in PATH_PARAMETER.findall(endpoint.path)
    ]
    if "query" in hints:
        query = components[schemas[hints["query"]]["$ref"].rpartition("/")[2]]
        parameters += [
            {"name": name, "in": "query", "required": name in query.get("required", ()), "schema": schema}
            for name, schema in query["properties"].items()
        ]
    success: dict[str, Any] = {"description": "Done."}
    if hints["return"] is Download:
        success["content"] = {"application/octet-stream": {}}
    elif endpoint.status != 204:
        success["content"] = {_JSON: {"schema": schemas[hints["return"]]}}
    failure = {"description": "Not done; `error` says why.", "content": {_JSON: {"schema": schemas[Failure]}}}
    operation = {
        "operationId": endpoint.view.__name__,
        "summary": endpoint.summary,
        "description": inspect.getdoc(endpoint.view),
        "parameters": parameters,
        "responses": {str(endpoint.status): success, "4XX": failure, "503": failure},
    }
    if "body" in hints:
        forms = (_JSON, MULTIPART) if endpoint.takes_forms else (_JSON,)
        operation["requestBody"] = {"content": {form: {"schema": schemas[hints["body"]]} for form in forms}}
    return operation
