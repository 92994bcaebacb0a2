"""The published schemas, held against the reader. Files are parsed as editors parse them: as YAML 1.2."""

import json
import re
from functools import cache

import pytest
from jsonschema import Draft7Validator
from ruamel.yaml import YAML

from support.serving import REPOSITORY
from yarnsim.cli.schema import KINDS, schema_file
from yarnsim.formats.yaml_reader import read_yaml
from yarnsim.model.errors import InputError

parse = YAML(typ="safe").load

FILES = [
    REPOSITORY / "queues.yaml",
    *(REPOSITORY / "yarnsim/cli/starter").glob("*.yaml"),
    *(path for path in (REPOSITORY / "examples").rglob("*.yaml") if path.name != "cases.yaml"),
    *(REPOSITORY / "tests/scheduler/quirks").glob("*.yaml"),
]


@cache
def validator(kind):
    return Draft7Validator(json.loads((REPOSITORY / "schemas" / f"{kind}.json").read_text()))


def kind_of(document):
    if isinstance(document, list):
        return "script" if "op" in document[0] else "cluster"
    telling = {"steps": "script", "goals": "goals", "jobs": "workload", "generators": "workload"}
    return next((kind for key, kind in telling.items() if key in document), "queues")


def reader_takes(kind, text):
    for form in KINDS[kind]:
        try:
            read_yaml(text.encode(), "file", form, bare_milliseconds=kind == "script")
        except InputError:
            continue
        return True
    return False


@pytest.mark.parametrize("kind", KINDS)
def test_the_published_schema_is_current(kind):
    is_current = (REPOSITORY / "schemas" / f"{kind}.json").read_bytes() == schema_file(kind)
    assert is_current, "the model has changed: run `make schemas`"
    Draft7Validator.check_schema(validator(kind).schema)


def test_every_key_has_a_description_and_every_description_a_key():
    written = parse(REPOSITORY / "yarnsim/formats/schemas/descriptions.yaml")
    shown = {
        (name, key): value.get("description")
        for kind in KINDS
        for name, definition in validator(kind).schema["definitions"].items()
        if definition.get("additionalProperties") is False
        for key, value in definition["properties"].items()
    }
    assert [key for key, description in shown.items() if not description] == []
    assert {text for fields in written.values() for text in fields.values()} == set(shown.values())


def test_every_example_is_valid():
    documents = {str(path.relative_to(REPOSITORY)): parse(path) for path in FILES}
    assert {kind_of(document) for document in documents.values()} == set(KINDS)
    assert [name for name, document in documents.items() if not validator(kind_of(document)).is_valid(document)] == []


def test_every_whole_file_in_the_manual_is_valid():
    pages = [REPOSITORY / "README.md", *(REPOSITORY / "docs").glob("*.md")]
    blocks = [block for page in pages for block in re.findall(r"(?ms)^```yaml\n(.*?)^```", page.read_text())]
    taken = [(kind, block) for block in blocks for kind in KINDS if reader_takes(kind, block)]
    assert len(taken) > 10
    assert [(kind, block) for kind, block in taken if not validator(kind).is_valid(parse(block))] == []


QUEUE = "queues", "root:\n  queues:\n    a:\n      {}"
STAGE = "workload", "jobs:\n- name: j\n  stages:\n  - resources: 1 GiB\n    duration: 1s\n    {}"
DRAWN = "workload", "generators:\n- name: g\n  count: 1\n  stages:\n  - resources: 1 GiB\n    {}"
GENERATOR = "workload", "generators:\n- name: g\n  count: 1\n  stages: {{resources: 1g, duration: 1s}}\n  {}"
NODES = "cluster", "- count: 2\n  {}"
NETWORK = "cluster", "cluster: {{resources: 1g 1 cpu}}\nnetwork:\n  {}"
STEP = "script", "steps:\n- {}"
GOAL = "goals", "goals:\n- {}"

# For each place in a file: what people write there, and what they mistype. A bar separates the samples.
SAMPLES = [
    (QUEUE, "", "wieght: 2 | Weight: 2 | queues: [b, c] | preemptable: no | policy: [drf]"),
    (QUEUE, "weight: 2 | weight: .5 | weight: '3' | weight: 1e3", "weight: two | weight: 1,5 | weight: 1e40"),
    (QUEUE, "max: 25% | max: 12.5 % | max: 4GiB | max: 4096 mb, 2 vcores", "max: 25 | max: half | max: 25%%"),
    (QUEUE, "min: 50% memory, 8 vcores | min: memory-mb=1024, vcores=50% | min: nothing", "min: 4 GiB 2 | min: gpu="),
    (QUEUE, "max: {memory: 50%, gpu: 2} | max: {percents: {'*': 50}} | max:", "max: {memory: lots} | max: [4 GiB]"),
    (QUEUE, "max_am_share: -1 | max_am_share: 30% | max_apps: 1_000", "max_apps: 2.5 | tradeoff: 2 | tradeoff: high"),
    (QUEUE, "min_share_timeout: 90s | min_share_timeout: Never | min_share_timeout: 0", "min_share_timeout: 90"),
    (QUEUE, "submit_acl: {users: 'ana, bo'} | submit_acl: {users: [007, '*']}", "submit_acl: {user: [ana]}"),
    (
        QUEUE,
        "window: {size: fill, policy: Max-Min} | window: {size: 9}",
        "window: {size: 0} | window: {policy: minmax}",
    ),
    (STAGE, "delay: 1h30m | delay: 1.5 min | delay: 2 Days | delay: 1h 5s", "delay: 5 | delay: 5 mn | delay: -5s"),
    (STAGE, "after: [] | after: | name: 2024 | fail: {probability: 5%}", "count: -1 | count: 2..5 | on_failure: stop"),
    (STAGE, "outputs: {name: d, size: 10 GB} | outputs: [{name: d, size: 9}]", "outputs: {name: d, size: 10 gigs}"),
    (
        DRAWN,
        "duration: 10s..2m | duration: [1s, 2s] | duration: 1s .. 2s",
        "duration: 10..20 | duration: [] | count: 2",
    ),
    (DRAWN, "duration: {distribution: Normal, mean: 1m, deviation: 5s}", "duration: {distribution: normal, mean: 1m}"),
    (DRAWN, "duration: {distribution: choice, of: [1s], weights: [3]}", "duration: {distribution: gauss, mean: 1m}"),
    (GENERATOR, "rate: 120/h | rate: 2 per minute | rate: 5/10m | queue: [a, b]", "rate: 120 | rate: 3/fortnight"),
    (GENERATOR, "mapreduce: {} | planner: heft | planner: {rank: downward}", "spark: {} | planner: heftt"),
    (NODES, "resources: 64GiB,16vcores | resources: 64g; 16 cores; 2 yarn.io/gpu", "resources: 64, 16 | resources: 9%"),
    (NODES, "resources: {memory: 64g, vcores: 16}", "resource: 64g 16 cores | resources: {memory: 50%, vcores: 1}"),
    (NETWORK, "bandwidth: 10 Gbit/s | bandwidth: 100 MiB/s | bandwidth: 1Gbps | bandwidth: 9", "bandwidth: 10 Gb/s"),
    (STEP, "{op: run, until: 5000} | {op: RUN, until: 5s} | op: show", "{op: runn} | {until: 5s} | {op: run, to: 5s}"),
    (STEP, "{op: ask, app: a, count: 1, resources: 1g, on: {n1: 1}}", "{op: ask, app: a, count: 1} | {op: finish}"),
    (STEP, "{op: reload, queues: b.xml} | {op: reload, queues: {root: }}", "{op: reload, queues: {roots: }}"),
    (STEP, "{op: expect, events: [{event: granted, t: 1s}]}", "{op: expect, events: [{event: granted, t: soon}]}"),
    (GOAL, "{queue: a, p95_wait: 90s} | utilization: 60%", "p90_wait: 90s | max_wait: 90 | utilization: 60"),
]


@pytest.mark.parametrize(("place", "right", "wrong"), SAMPLES, ids=[wrong[:30] for *_, wrong in SAMPLES])
def test_the_schema_takes_what_the_reader_takes_and_marks_what_it_refuses(place, right, wrong):
    kind, template = place
    expected = dict.fromkeys(right.split(" | "), (True, True)) | dict.fromkeys(wrong.split(" | "), (False, False))
    texts = {sample: template.format(sample) for sample in expected}
    assert {
        sample: (reader_takes(kind, text), validator(kind).is_valid(parse(text))) for sample, text in texts.items()
    } == expected
