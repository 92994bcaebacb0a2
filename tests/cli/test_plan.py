"""yarnsim plan, and what the manual says of the example."""

import json
import re
from pathlib import Path

import pytest

from support.commands import call
from support.inputs import load
from support.running import Played
from support.workflows import PAPER_COSTS, PAPER_EDGES, graph, processors, script, stage, submit
from yarnsim.analysis.rough import rough_duration, rough_memory

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def plan(text, *options):
        (tmp_path / "flow").write_text(text)
        return call("plan", "flow", *options)

    return plan


def test_json_lists_each_task(plan):
    paper = script(*processors(3), submit(graph(PAPER_COSTS, PAPER_EDGES), None))
    made = json.loads(plan(paper, "--format", "json").stdout)
    assert (made["makespan_s"], len(made["tasks"])) == (80, 10)
    assert made["tasks"][-1] == {"name": "T10", "node": "P2", "start": 73, "end": 80}
    assert json.loads(plan(paper, "--format", "json", "--planner", "pegasus").stdout)["makespan_s"] == 93


def test_a_dax_on_a_cluster_as_a_table(plan, tmp_path):
    (tmp_path / "cluster.yaml").write_text("[{name: fast, resources: '4 GiB, 1 vcore', speed: 2}]")
    lines = plan('<adag><job id="a" runtime="5"/></adag>', "--cluster", "cluster.yaml").stdout.splitlines()
    assert "Makespan     2.5s" in lines
    assert lines[-1].split() == ["a", "fast0", "0.000", "2.500"]


def test_one_of_several_jobs_must_be_chosen(plan):
    text = script(*processors(1), *(submit([stage("a", f"{n}s")], None, app=f"job{n}") for n in (1, 2)))
    refused = plan(text)
    assert refused.exit_code == 2
    assert "flow: there are 2 jobs: choose one with --job (job1, job2)" in refused.stderr
    assert json.loads(plan(text, "--job", "job2", "--format", "json").stdout)["makespan_s"] == 2


@pytest.mark.parametrize("planner", ["heft", "pegasus", "null"])
def test_the_manual_has_the_examples_figures(planner):
    text = (PROJECT / "examples/workflow.yaml").read_text().replace("planner: heft", f"planner: {planner}")
    summary = Played(load(text).scenario).summary
    row = re.search(rf"^\| `{planner}` \|(.*)\|$", (PROJECT / "docs/workflows.md").read_text(), re.MULTILINE)
    planned = rough_duration(summary.plans[0].planned_makespan_s) if summary.plans else "-"
    figures = [planned, rough_duration(summary.makespan_s), rough_memory(summary.tasks.bytes_moved / 2**20)]
    assert [cell.strip() for cell in row[1].split("|")] == figures
