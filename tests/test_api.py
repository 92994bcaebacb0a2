"""Each function of the library gives what its command prints as JSON."""

import json
from pathlib import Path

import msgspec
import pytest

import yarnsim
from support.commands import call, in_scratch_folder  # noqa: F401 (a fixture)

JOBS = """\
generators:
  - {name: web, queue: web, count: 6, every: 5s, stages: [{count: 4, resources: 1 GiB, duration: 10s..20s}]}
  - {name: etl, queue: etl, count: 1, stages: [{count: 200, resources: 1 GiB, duration: 3s}]}
"""
CLUSTER = {"nodes": 2, "node_size": "4 GiB, 4 vcores"}
RUN = {"queues": Path("q.yaml"), **CLUSTER}


@pytest.fixture(autouse=True)
def files(in_scratch_folder, monkeypatch, tmp_path):  # noqa: F811
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    Path("jobs.yaml").write_text(JOBS)
    Path("q.yaml").write_text("root: {queues: {web: {max_apps: 1}, etl: {}}}")
    Path("goals.yaml").write_text("goals: [{queue: web, max_wait: 30s}]")


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("run jobs.yaml", RUN),
        ("why jobs.yaml", RUN),
        ("why jobs.yaml", RUN | {"app": "web-3"}),
        ("why jobs.yaml", RUN | {"at": "20s", "node": "n1"}),
        ("check q.yaml", CLUSTER),
        ("plan jobs.yaml", RUN | {"job": "web-1", "planner": "pegasus"}),
        ("compare q.yaml web.max_apps=4 jobs.yaml", CLUSTER | {"goals": "goals.yaml"}),
        ("sweep jobs.yaml", RUN | {"vary": "web.max_apps=2,4", "seeds": 1, "max_wait": "1m", "budget": 0.5}),
        ("tune jobs.yaml", RUN | {"goals": "goals.yaml", "vary": "web.max_apps=6", "seeds": 1, "trials": 2}),
    ],
)
def test_a_function_answers_as_its_command(line, options):
    name, *arguments = line.split()
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
    printed = json.loads(call(name, *arguments, *flags, "--format", "json").stdout)
    printed.pop("written", None)
    assert json.loads(msgspec.json.encode(getattr(yarnsim, name)(*arguments, **options))) == printed
    assert name == "check" or printed["assumptions"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("why", {"at": "90"}, "needs a unit"),
        ("why", {"at": -1}, "a time is not negative"),
        ("why", {"app": "web-1", "node": "n0"}, "not both"),
        ("sweep", {"budget": 10}, "needs its sign"),
        ("sweep", {"max_slowdown": float("nan")}, "at least 1"),
        ("sweep", {"best": "speed"}, "completion, makespan, utilization"),
        ("sweep", {"seeds": 0}, "0 runs"),
        ("tune", {"goals": "goals.yaml", "seeds": 1000}, "150,000 runs"),
        ("tune", {"goals": "goals.yaml", "vary": ["web.weight=2", "root.web.weight=3"]}, "varied twice"),
    ],
)
def test_mistakes(name, options, message):
    with pytest.raises(yarnsim.InputError, match=message):
        getattr(yarnsim, name)("jobs.yaml", **RUN, **options)
