"""Schemathesis against a real server's own OpenAPI document: no 5xx, no traceback, and answers as they are described.

$SEED picks other cases. With $YARNSIM_TEST_POSTGRESQL it runs on that database too.
"""

import os
import subprocess
import sys

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from msgspec import json

from support.databases import BACKENDS
from support.serving import QUEUES, SHORT, eventually, server_on
from yarnsim.model.steps import AnyStep
from yarnsim_web.api.areas import AREAS

SEED = int(os.environ.get("SEED", 0))
CHECKS = ("not_a_server_error", "status_code_conformance", "content_type_conformance", "response_schema_conformance")
SCRIPT = """\
- {op: add_node, node: n0, resources: "8 GiB, 8 vcores"}
- {op: submit, app: left, queue: a, stages: [{count: 20, resources: 1 GiB, duration: 2s}]}
- {op: run}
"""
# Random text never gets past a parser, so these stand in for most of it.
WORKING = {
    "text": QUEUES,
    "workload": {"name": "work.yaml", "text": SHORT},
    "allocations": {"name": "fair.xml", "text": '<allocations><queue name="a"/></allocations>'},
    "queue": "root.a",
    "key": "weight",
    "app": "left",
    "node": "n0",
    "resource": "vcores",
    "vary": "tradeoff=1",
}
LAUNCHING = ("/api/runs", "/api/sweeps", "/api/queue-file/trial")
TAKING_INPUT = [
    f"{endpoint.method} {endpoint.template}"
    for area in AREAS
    for endpoint in area.endpoints
    if endpoint.hints.keys() & {"query", "body"}
]


@pytest.fixture(scope="module", params=BACKENDS)
def _shared_server(request, tmp_path_factory):
    with server_on(request.param, tmp_path_factory.mktemp("fuzzing")) as server:
        yield server


@pytest.fixture
def server(_shared_server, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    _shared_server.forget_log()
    yield _shared_server
    for sweep in _shared_server.get("/sweeps"):
        _shared_server.api("DELETE", f"/studies/{sweep['key']}")
    _shared_server.delete_runs_but_the_demo()
    assert "Traceback" not in _shared_server.log, _shared_server.log


def described(server):
    """The document leaves a step's fields open, as they may have units. Here they are drawn from the model."""
    document = server.get("/openapi.json")
    [step], parts = json.schema_components([AnyStep], ref_template="#/components/schemas/Step{name}")
    document["components"]["schemas"] |= {f"Step{name}": part for name, part in parts.items()}
    del step["discriminator"]
    document["paths"]["/api/runs/{run_id}/steps"]["post"]["requestBody"]["content"]["application/json"]["schema"] = step
    return schemathesis.openapi.from_dict(document)


def existing(server, path):
    """Values for the path's parameters that name something."""
    if "{run_id}" in path:
        run = server.start(speed=10)
        server.pause_after(run, 1000)
        return {"run_id": server.get(run)["id"]}
    if path.startswith("/api/scripts/{key}"):
        return {"key": server.post("/scripts", {"text": SCRIPT, "queues": QUEUES})["key"]}
    if "{key}" in path:
        key = server.post("/sweeps", {"workload": WORKING["workload"], "vary": "tradeoff=1,0", "seeds": 1})["key"]
        eventually(lambda: server.get(f"/studies/{key}")["findings"])
        return {"key": key}
    return {}


@pytest.mark.parametrize("endpoint", TAKING_INPUT)
def test_odd_values_beside_working_ones(server, endpoint):
    method, path = endpoint.split()
    operation, ids = described(server)[path][method], existing(server, path)
    working = WORKING | {"base": server.get("/queue-file")["base"]} | ({"text": SCRIPT} if "scripts" in path else {})
    checks = [getattr(schemathesis.checks, name) for name in CHECKS]

    @seed(SEED)
    @settings(max_examples=40, deadline=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(path_parameters=ids), st.randoms(use_true_random=True))
    def call(case, chance):
        if isinstance(case.body, dict) and path in LAUNCHING:  # the first wrong option would hide all the others
            kept = ["text", *chance.sample(sorted(case.body), min(len(case.body), 2))]
            case.body = {name: case.body[name] for name in kept if name in case.body} | {"workload": None}
            case.media_type = "application/json"
        for fields in (case.query, case.body):
            if isinstance(fields, dict) and case.media_type != "multipart/form-data":
                fields |= {name: working[name] for name in fields if name in working and chance.random() < 0.8}
        case.call_and_validate(base_url=server.url, checks=checks, timeout=150)

    call()


def test_the_whole_document_with_valid_and_invalid_requests(server):
    options = (
        f"--checks {','.join(CHECKS)} --phases coverage,fuzzing --max-examples 15 --seed {SEED} --request-timeout 150"
    )
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/api/openapi.json", *options.split()]
    result = subprocess.run(command, capture_output=True, text=True)
    print(result.stdout[-1500:])
    assert result.returncode == 0, result.stdout + result.stderr
