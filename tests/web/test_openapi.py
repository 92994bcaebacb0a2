import json
import re

import pytest

from support.serving import REPOSITORY


def operations(server):
    paths = server.get("/openapi.json")["paths"]
    return [(method.upper(), path, operation) for path in paths for method, operation in paths[path].items()]


def test_the_document_is_whole(server):
    document = server.get("/openapi.json")
    referred = set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(document)))
    assert referred <= document["components"]["schemas"].keys()
    assert all(operation["summary"] for _, _, operation in operations(server))
    chart = document["paths"]["/api/runs/{run_id}/charts"]["get"]
    assert {"run_id", "since", "points"} <= {parameter["name"] for parameter in chart["parameters"]}


def test_the_manual_lists_every_endpoint(server):
    manual = (REPOSITORY / "docs/http-api.md").read_text()
    assert [(method, path) for method, path, _ in operations(server) if f"`{method} {path}`" not in manual] == []


@pytest.mark.parametrize("body", [b"", b"[]", b'{"text": 1}', b"{", b"\xff", b"[" * 5000])
def test_a_bad_request_gets_an_error_in_json_and_never_a_500(server, body):
    for method, template, operation in operations(server):
        path = template.format(run_id=999, key="0" * 20, version=999)
        response = server.request(method, path, data=body, headers={"Content-Type": "application/json"})
        assert response.status_code < 500, (method, path, response.text)
        assert response.ok or response.json()["error"]
        assert not (response.ok and "requestBody" in operation), (method, path)


def test_every_page_opens_and_a_missing_one_says_so(server):
    for path in ("/", "/runs", "/runs/new", "/runs/1/app?name=x", "/compare/1/1", "/queues", "/replays", "/api"):
        assert server.request("GET", path).status_code == 200, path
    for path in ("/runs/999", "/runs/99999999999999", f"/sweeps/{'0' * 20}", f"/replays/{'0' * 20}", "/nope"):
        response = server.request("GET", path)
        assert (response.status_code, "Nothing here" in response.text) == (404, True), path
