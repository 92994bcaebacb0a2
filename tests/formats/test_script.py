import json

import msgspec
import pytest

from support.inputs import config_of, load, refusal, steps_of
from yarnsim.formats.script import parse_step
from yarnsim.model import steps
from yarnsim.model.errors import Location
from yarnsim.model.jobs import Stage

NODE = '{"op": "add_node", "node": "n1", "resources": {"memory": 8192, "vcores": 8}}\n'
write_script = msgspec.json.Encoder().encode_lines
STEPS = (
    steps.AddNode(node="n1", resources={"memory": 8192, "vcores": 8}),
    steps.Submit(app="007", stages=(Stage(count=2, resources={"memory": 1024, "vcores": 1}, duration=5000),)),
    steps.Ask(app="007", count=1, resources={"memory": 512}, on={"n1": 1}, relax=False),
    steps.Run(until=60_000),
    steps.Expect(events=({"event": "granted", "t": 1000, "container": "007/1", "resources": {"memory": 1024}},)),
)
YAML = """\
- {op: add_node, node: n1, resources: "8 GiB, 8 vcores"}
- op: submit
  app: 007
  stages:
    - {count: 2, resources: {memory: 1024, vcores: 1}, duration: 5000}
- {op: ask, app: 007, count: 1, resources: 512mb, on: {n1: 1}, relax: false}
- {op: run, until: 1m}
- op: expect
  events: [{event: granted, t: 1s, container: 007/1, resources: 1 GiB}]
"""


@pytest.mark.parametrize(
    "text",
    [
        write_script(STEPS),
        b"\xef\xbb\xbf\r\n" + write_script(STEPS).replace(b"\n", b"\r\n\r\n"),
        b"# a comment\n" + write_script(STEPS).replace(b"60000", b'"1m"').replace(b'"count":2', b'"count":2.0'),
        write_script(STEPS).replace(b'{"memory":8192', b'{"memory-mb":"8192"'),
        json.dumps([json.loads(line) for line in write_script(STEPS).splitlines()], indent=2),
        json.dumps({"steps": [json.loads(line) for line in write_script(STEPS).splitlines()]}),
        YAML,
        "steps:\n" + YAML,
    ],
    ids=["jsonl", "windows", "units", "hadoop's names", "array", "object", "yaml", "yaml mapping"],
)
def test_every_spelling_gives_the_same_steps(text):
    assert load(text).scenario.steps == STEPS


def test_written_steps_read_back_with_their_queue_files():
    config = config_of("root: {queues: {a: {max: '25%, 2 vcores', fair_share_timeout: never}}}\nplacement: []")
    written = (
        *STEPS,
        steps.Reload(queues=config),
        steps.Reload(queues=None, problem="broken", placement=None),
        steps.SetTradeoff(value=0.1),
        steps.Run(),
    )
    assert load(write_script(written)).scenario.steps == written


def test_steps_know_their_lines_whatever_is_put_before_them():
    loaded = load("\n" + NODE + '\n{"op": "show"}\n', tradeoff=0.5)
    assert loaded.scenario.steps[0] == steps.SetTradeoff(value=0.5)
    assert [loaded.locate(position) for position in range(3)] == [None, Location("in", 2), Location("in", 4)]
    assert load(YAML).locate(2) == Location("in", 6)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"op": "hartbeat", "node": "n1"}', "unknown op 'hartbeat'; did you mean 'heartbeat'?"),
        ('{"op": "heartbeat", "nod": "n1"}', "did you mean 'node'?"),
        ('{"op": "heartbeat"}', "'node' is missing"),
        ('{"node": "n1"}', "'op' is missing"),
        ('{"op": "heartbeat", "node": "n11"}', "no node named 'n11' at this point; did you mean 'n1'?"),
        (NODE, "there already is a node named 'n1'"),
        ('{"op": "add_node", "node": "n2", "resources": {"memroy": 1, "vcores": 1}}', "did you mean 'memory'?"),
        ('{"op": "run", "until": 5}', "the clock cannot go back from 10 ms to 5 ms"),
        ('{"op": "run", "until": -1}', "until: must be at least 0, not -1"),
        ('{"op": "submit", "app": "a", "am": {"vcore": 1}}', "unknown resource type 'vcore'; did you mean 'vcores'?"),
        ('{"op": "finish", "app": "a"}', "no app named 'a' has been submitted"),
        ('{"op": "reload", "queues": "nxt.xml"}', "nxt.xml: no such file; did you mean 'next.xml'?"),
        ('{"op": "show"', "not valid JSON"),
        ('{"op": "expect", "events": [' + '{"a": [' * 50_000, "nest"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_bad_step_gives_its_line_and_cause(line, cause):
    message = refusal(load, NODE + '{"op": "run", "until": 10}\n\n' + line, {"next.xml": ""})
    assert message.startswith("in:4: ")
    assert cause in message


def test_reloads_are_parsed_once_and_a_broken_one_is_a_refusal_to_play():
    files = {"good.xml": '<allocations><queue name="a"/></allocations>', "bad.yaml": "rot: {}"}
    text = "".join(f"- {{op: reload, queues: {queues}}}\n" for queues in (*files, "good.xml", "{tradeoff: 0}"))
    good, bad, again, inline = steps_of(load(text, files), steps.Reload)
    assert good.queues.leaves() == ["root.a"]
    assert again is good
    assert (bad.queues, bad.problem) == (None, "bad.yaml:1: unknown key 'rot'; did you mean 'root'?")
    assert inline.queues.tradeoff == 0


def test_a_mistake_in_inline_queues_is_the_scripts():
    text = "- op: reload\n  queues:\n    root:\n      queues:\n        a: {policy: drf}\n"
    assert refusal(load, text).startswith("in:5: root.a cannot use drf")


def test_a_script_may_bring_its_queues_and_the_option_wins():
    text, files = "queues: {tradeoff: 0.25}\nsteps: [{op: show}]", {"other": "tradeoff: 0.5"}
    assert load(text).scenario.config.tradeoff == 0.25
    assert load(text, files, queues="other").scenario.config.tradeoff == 0.5


def test_a_quota_may_name_a_type_that_only_the_nodes_declare():
    text = '- {op: add_node, node: n, resources: "8 GiB, 8 vcores, 2 gpu"}'
    scenario = load(text, {"q": "root: {max: 1 gpu}"}, queues="q").scenario
    assert scenario.resource_types() == ("memory", "vcores", "gpu")


def test_the_nodes_that_a_script_begins_with_can_be_replaced():
    loaded = load(NODE + '{"op": "show"}', nodes=3)
    assert [step.resources for step in steps_of(loaded, steps.AddNode)] == [{"memory": 8192, "vcores": 8}] * 3
    assert loaded.locate(3) == Location("in", 2)


def test_one_step_from_a_form():
    assert parse_step({"op": "add_node", "node": "n1", "resources": "8g, 8 vcores"}) == STEPS[0]
    assert refusal(parse_step, {"op": "tradeoff", "value": 2}) == "value: must be at most 1, not 2"
