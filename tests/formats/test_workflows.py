"""Pegasus DAX and WfFormat."""

import gzip
import json
from pathlib import Path

import pytest

import yarnsim
from support.inputs import load, refusal, steps_of
from yarnsim.model.steps import SetNetwork, Submit

CORPUS = Path(__file__).parents[3] / "shared/corpus/workflows"

DAX_2 = """\
<?xml version="1.0"?>
<adag xmlns="http://pegasus.isi.edu/schema/DAX" version="2.1" name="pair" jobCount="9">
  <job id="b" runtime="2" cores="3">
    <uses file="x" link="input" size="700"/><uses file="y" link="input"/><uses file="outside" link="input" size="5"/>
  </job>
  <job id="a" runtime="1.5">
    <uses file="x" link="output" size="700"/><uses file="y" link="output" size="30"/>
    <uses file="unread" link="output" size="1"/>
  </job>
  <child ref="b"><parent ref="a"/></child>
</adag>
"""
DAX_3 = """\
<adag version="3.6" name="pair">
  <job id="b">
    <profile namespace="condor" key="runtime">99</profile>
    <profile namespace="pegasus" key="runtime"> 2 </profile><profile namespace="pegasus" key="cores">3</profile>
    <uses name="x" link="inout"/>
  </job>
  <dax id="a">
    <metadata key="runtime">1.5</metadata><uses name="x" link="output"><metadata key="size">730</metadata></uses>
  </dax>
  <child ref="b"><parent ref="a"/></child>
</adag>
"""


def old_wfformat(key="jobs", runtime="runtime", size="size", **more):
    b = {"name": "b", "id": "ID1", runtime: 2, "cores": 2.5, "parents": ["a"], **more}
    a = {"name": "a", "id": "ID2", runtime: 1.5, "parents": []}
    for task, link in ((a, "output"), (b, "input")):
        task["files"] = [{"name": "x", "link": link, size: 730}]
    return json.dumps({"name": "pair", "schemaVersion": "1.0", "workflow": {key: [b, a]}}, indent=1)


def new_wfformat(children=("b",)):
    tasks = [
        {"name": "same", "id": "b", "parents": [], "inputFiles": ["x"]},
        {"name": "same", "id": "a", "children": children, "outputFiles": ["x"]},
    ]
    runs = [{"id": "a", "runtimeInSeconds": 1.5}, {"id": "b", "runtimeInSeconds": 2, "coreCount": 3}]
    specification = {"tasks": tasks, "files": [{"id": "x", "sizeInBytes": 730}]}
    return json.dumps({"name": "pair", "workflow": {"specification": specification, "execution": {"tasks": runs}}})


def job_of(text, **options):
    (job,) = steps_of(load(text, **options), Submit)
    return job


@pytest.mark.parametrize(
    "text",
    [
        DAX_2,
        DAX_3,
        gzip.compress(DAX_2.encode(), mtime=0),
        "\ufeff" + DAX_2,
        old_wfformat(),
        "\ufeff" + old_wfformat("tasks"),
        old_wfformat("tasks", "runtimeInSeconds", "sizeInBytes"),
        new_wfformat(),
    ],
    ids=["dax 2", "dax 3", "gzip", "bom", "1.0", "1.3", "1.4", "1.5"],
)
def test_every_form_gives_the_same_job(text):
    job = job_of(text)
    assert (job.app, job.planner, job.am) == ("pair", "heft", None)
    assert [(each.name, each.duration, each.resources, each.after, each.receives) for each in job.stages] == [
        ("b", 2000, {"memory": 1024, "vcores": 3}, ("a",), {"a": 730}),
        ("a", 1500, {"memory": 1024, "vcores": 1}, (), {}),
    ]


@pytest.mark.parametrize("given", [{"memory": 3_000_000}, {"memoryInBytes": 3_000_000_000}])
def test_memory_comes_in_kilobytes_or_bytes(given):
    assert job_of(old_wfformat(**given)).stages[0].resources["memory"] == 2862


def test_what_is_assumed_can_be_changed():
    assume = {"planner": "none", "task": "2 GiB", "runtime": "7s", "am": "1 GiB, 1 vcore", "bandwidth": "1 KiB/s"}
    loaded = load(DAX_2.replace(' runtime="1.5"', ""), assume=assume)
    (job,), (network,) = steps_of(loaded, Submit), steps_of(loaded, SetNetwork)
    assert (job.planner, job.am, network.bandwidth) == (None, {"memory": 1024, "vcores": 1}, 1024)
    assert [(each.duration, each.resources["memory"]) for each in job.stages] == [(2000, 2048), (7000, 2048)]


def test_a_cluster_file_may_bring_its_network():
    cluster = "cluster: [{resources: '8 GiB, 4 vcores'}]\nnetwork: {bandwidth: 2 KiB/s}"
    assert [step.bandwidth for step in steps_of(load(DAX_2, {"c": cluster}, cluster="c"), SetNetwork)] == [2048]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DAX_2.replace('"1.5"', '"-1.5"'), "in:6: task 'a' has a negative runtime: -1.5"),
        (DAX_2.replace('"1.5"', '"nan"'), "in:6: task 'a' has an impossible runtime: nan"),
        (DAX_2.replace('"1.5"', '"1,5"'), "in:6: the runtime must be a number, not '1,5'"),
        (DAX_2.replace('"30"', '"-30"'), "in:6: task 'a' has a negative size for the file 'y': -30"),
        (DAX_2.replace(' runtime="2"', ""), "in:3: task 'b' has no runtime; --assume runtime="),
        (DAX_2.replace('id="a"', ""), "in:6: <job> needs an id"),
        (DAX_2.replace("<child", '<job id="a"/><child'), "in:10: task 'a' is defined twice"),
        (DAX_2.replace('ref="a"', 'ref="aa"'), "in:10: no job has the id 'aa'; did you mean 'a'?"),
        (DAX_2.replace("</adag>", '<child ref="a"><parent ref="b"/></child></adag>'), "cycle: b -> a -> b"),
        (DAX_2[:-9], "not well-formed XML"),
        ("<adag/>", "in: the workflow has no tasks"),
        (old_wfformat(parents=["c"]), "in:7: task 'b' waits for 'c', which is not in the workflow"),
        (old_wfformat().replace("1.5", "-1"), "task 'a' has a negative runtime: -1"),
        (old_wfformat().replace("1.5", "[]"), "got `array` - at `$.workflow.jobs[1].runtime`"),
        (old_wfformat().replace('"ID1",', '"ID1"'), "in:9: not valid JSON"),
        (new_wfformat(["c"]), "in:1: task 'a' has the child 'c', which is not in the workflow"),
    ],
    ids=lambda value: value[:50],
)
def test_refusals(text, message):
    assert message in refusal(load, text)


def test_a_task_that_fits_no_node_is_refused_before_the_run():
    assert "no node can run 'b' of pair: it needs 1 GiB, 3 vcores" in refusal(load, DAX_2, node_size="8 GiB, 2 vcores")


def test_the_published_workflows_run():
    if not CORPUS.exists():
        pytest.skip("extra: needs ../shared/corpus")
    for path in sorted(CORPUS.iterdir()):
        if path.name == "dax-epigenomics-997.xml":
            assert "negative runtime" in refusal(yarnsim.run, path)
        else:
            (plan,) = yarnsim.run(path).plans
            assert plan.actual_makespan_s >= plan.planned_makespan_s > 0, path.name
