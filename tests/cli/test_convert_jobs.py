"""convert, from a trace or a workload."""

import json
from pathlib import Path

import pytest

import yarnsim
from support.commands import call, in_scratch_folder  # noqa: F401 (a fixture)
from support.records import app, apps_dump
from yarnsim.formats import workload_writer

EXAMPLES = Path(__file__).parents[2] / "examples"
SPARK = [
    {"Event": "SparkListenerApplicationStart", "App ID": "null", "Timestamp": 1000, "User": "123"},
    {"Event": "SparkListenerTaskEnd", "Stage ID": 0, "Task Info": {"Launch Time": 1500, "Finish Time": 61_501}},
    {"Event": "SparkListenerApplicationEnd", "Timestamp": 90_000},
]
TRACES = {
    "swim": "a\t5\t5\t9\t9\t9\nb\t7\t2\t900000000\t0\t0\n",
    "rm-apps": apps_dump(app(1, 0, 600, 9_000_000, 2500, applicationType="TEZ"), app(2, 7, 9, 9216, 9)),
    "spark": "\n".join(map(json.dumps, SPARK)),
    "alibaba": "M1,3,j_1,1,Terminated,100,120,50,0.3\nR2_1,1,j_1,1,Terminated,120,125,100,0.3\n",
    "csv": 'job,submit,queue,duration\n"a: {b}, #c",0,x.y,1\nno,1h,~,2\n',
    "events": """\
crashes: {rate: 1/7h, until: 9h, downtime: {distribution: choice, of: [1m, 2m], weights: [1, 2.5]}}
network: {bandwidth: 10 Gbit/s}
datasets: [{name: d, size: 1000001}]
generators: [{name: g, count: 3, every: 1s..9s, stages: [{resources: 1 GiB, duration: 1s, inputs: [d]}]}]
""",
}


@pytest.mark.parametrize("target", ["out.yaml", "out.jsonl"])
@pytest.mark.parametrize("text", TRACES.values(), ids=TRACES)
def test_the_workload_gives_the_same_run(text, target):
    Path("in").write_text(text)
    assert call("convert", "in", target).exit_code == 0
    converted = yarnsim.load(target)
    assert (converted.kind, converted.scenario) == ("workload", yarnsim.load("in").scenario)


@pytest.mark.parametrize("target", ["out.yaml", "out.jsonl"])
def test_it_holds_what_the_options_did(target):
    queues = EXAMPLES.parent / "queues.yaml"
    options = {"queues": queues, "window": "1h..2h", "scale": 0.5, "nodes": 9, "seed": 3}
    arguments = [part for name, value in options.items() for part in (f"--{name}", value)]
    result = call("convert", EXAMPLES / "office-day.yaml", target, *arguments)
    assert f"Wrote {target}: " in result.stdout
    assert yarnsim.load(target).scenario == yarnsim.load(EXAMPLES / "office-day.yaml", **options).scenario


def test_too_much_for_yaml_points_to_json_lines(monkeypatch):
    monkeypatch.setattr(workload_writer, "MAX_YAML_BYTES", 200)
    Path("in").write_text(TRACES["swim"])
    assert "end the name in .jsonl" in call("convert", "in", "out.yaml").stderr
    assert not Path("out.yaml").exists()


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        (TRACES["events"], ["in.yaml"], "this is an input"),
        (TRACES["events"], ["out.xml"], "must end in .yaml or .jsonl"),
        ("steps: [{op: update}]", ["out.yaml"], "this is a script"),
        ("root: {}", ["out.xml", "--scale", "2"], "this is a queue file"),
    ],
)
def test_refusals(text, arguments, cause):
    Path("in.yaml").write_text(text)
    result = call("convert", "in.yaml", *arguments)
    assert (result.exit_code, Path("in.yaml").read_text()) == (2, text)
    assert cause in result.stderr
