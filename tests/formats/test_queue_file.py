import re
from pathlib import Path

import pytest
from msgspec.structs import fields

from support.inputs import config_of, refusal, upload
from yarnsim.formats.config import load_config
from yarnsim.model.errors import Location
from yarnsim.model.placement import Rule
from yarnsim.model.queues import Acl, Config, Defaults, Packing, QueueSpec, UserSpec
from yarnsim.model.settings import Settings
from yarnsim.model.values import Quota

FULL = """\
tradeoff: 75%
scheduler:
  heartbeat_interval: 3s
  containers_per_heartbeat: Dynamic
  resource_types: gpu, disk
  max_allocation: {memory: 16g, vcores: 8}
defaults: {policy: DRF}
root:
  queues:
    prod:
      weight: 2.5
      min: 64 GiB, 16 vcores
      max: {memory: 50%, gpu: 4}
      fair_share_timeout: 1m30s
      min_share_timeout: never
      preemptable: false
      submit_acl: {users: [ana, bo], groups: ops}
    idle:
users:
  ana: {max_apps: 3}
placement:
  - {rule: user, parent: {rule: default, queue: idle}}
"""


def test_values_are_read_as_people_write_them():
    prod = QueueSpec(
        weight=2.5,
        min=Quota(amounts={"memory": 65_536, "vcores": 16}),
        max=Quota(amounts={"gpu": 4}, percents={"memory": 50}),
        fair_share_timeout=90_000,
        min_share_timeout="never",
        preemptable=False,
        submit_acl=Acl(users=("ana", "bo"), groups=("ops",)),
    )
    assert config_of(FULL) == Config(
        tradeoff=0.75,
        scheduler=Settings(
            heartbeat_interval=3000,
            containers_per_heartbeat="dynamic",
            resource_types=("gpu", "disk"),
            max_allocation={"memory": 16_384, "vcores": 8},
        ),
        defaults=Defaults(policy="drf"),
        root=QueueSpec(queues={"prod": prod, "idle": QueueSpec()}),
        users={"ana": UserSpec(max_apps=3)},
        placement=(Rule(rule="user", parent=Rule(rule="default", queue="idle")),),
    )


def test_a_file_from_windows_is_the_same_file():
    assert config_of("\ufeff" + FULL.replace("\n", "\r\n")) == config_of(FULL)


def test_each_value_has_its_origin():
    origins = load_config("q.yaml", upload({"q.yaml": FULL})).origins
    assert origins["root", "queues", "prod"] == Location("q.yaml", 10)
    assert origins["root", "queues", "prod", "weight"] == Location("q.yaml", 11)


def test_names_stay_text():
    config = config_of("root: {queues: {007: {submit_acl: {users: [no, 1.5, ~a, 0x10]}}, on: {}}}")
    assert config.leaves() == ["root.007", "root.on"]
    assert config.root.queues["007"].submit_acl.users == ("no", "1.5", "~a", "0x10")


def test_aliases_and_merges():
    queues = config_of("root: {queues: {a: &like {weight: 2, max_apps: 5}, b: {<<: *like, weight: 3}}}").root.queues
    assert queues["b"] == QueueSpec(weight=3, max_apps=5)


def queue(*lines):
    return "root:\n  queues:\n    a:\n" + "".join(f"      {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (queue("wieght: 2"), 4, "unknown key 'wieght'; did you mean 'weight'?"),
        (queue("maxRunningApps: 2"), 4, "did you mean 'max_apps'?"),
        ("queues:\n  a: {}", 1, "it belongs under 'root'"),
        (queue("weight: 1", "weight: 2"), 5, "'weight' is given twice, first on line 4"),
        (queue("weight: heavy"), 4, "weight: 'heavy' is not a number"),
        (queue("weight:"), 4, "weight: a value is missing"),
        (queue("weight: [1]"), 4, "expected a number, not a list"),
        (queue("policy: fiffo"), 4, "did you mean 'fifo'?"),
        (queue("preemptable: no"), 4, "expected true or false, not 'no'"),
        (queue("fair_share_timeout: 30"), 4, "30 needs a unit of time"),
        (queue("weight: 1", "tradeoff: 1.5"), 5, "tradeoff: must be at most 1, not 1.5"),
        (queue("max: 2 gpu"), 4, "unknown resource type 'gpu'"),
        (queue("max: {memroy: 2}"), 4, "did you mean 'memory'?"),
        (queue("max_am_share: 0.5", "queues: {b: {}}"), 3, "only a leaf queue can have a maximum AM share"),
        (queue("policy: fifo", "queues: {b: {}}"), 4, "only a leaf queue can use fifo"),
        (queue("policy: mrf"), 4, "add `defaults: {policy: drf}`"),
        (queue("policy: fair", "queues:", "  b:") + "defaults: {policy: drf}", 6, "give root.a `policy: drf`"),
        ("root: {queues: {a: {max: 4 GiB, 2 vcores}}}", 1, "needs quotes"),
        ("root: {queues: {a.b: {}}}", 1, "has a dot"),
        ("tradeoff: 1\nplacement:\n  - rule: specified", 2, "could get past the last placement rule"),
        ("scheduler:\n  containers_per_heartbeat: 0", 2, "must be at least 1, not 0"),
        ("root:\n\tqueues: {}", 2, "has a tab"),
        ("root:\n  weight:\u00a02\n  max_apps: 1", 3, "line 2 has a no-break space"),
        ("root: {queues: {\n", 2, "not valid YAML"),
        ("root: !include other.yaml", 1, "the tag !include"),
        (b"# ok\n# caf\xe9\nroot:", 2, "not UTF-8"),
        ("root: &r {queues: {a: *r}}", 1, "an alias of itself"),
        ("root: " + "[" * 500, 1, "nested more than 128 deep"),
    ],
    ids=lambda value: str(value)[-40:],
)
def test_a_mistake_gives_its_line_and_cause(text, line, cause):
    message = refusal(config_of, text)
    assert message.startswith(f"queues.yaml:{line}: ")
    assert cause in message


def test_aliases_cannot_multiply_without_bound():
    levels = [f"q{n}: &q{n} {{queues: {{{', '.join(f'c{i}: *q{n - 1}' for i in range(9))}}}}}" for n in range(1, 12)]
    assert "aliases add more than" in refusal(config_of, f"root: {{queues: {{q0: &q0 {{}}, {', '.join(levels)}}}}}")


def test_the_tree_has_a_greatest_depth():
    assert "more than 50 deep" in refusal(config_of, "root: " + "{queues: {a: " * 51 + "{}" + "}}" * 51)


def test_the_site_file_overrides_only_what_it_sets():
    site = """<configuration><property>
        <name>yarn.resourcemanager.nodemanagers.heartbeat-interval-ms</name><value>250</value>
    </property></configuration>"""
    settings = load_config("q", upload({"q": FULL, "site": site}), "site").config.scheduler
    assert (settings.heartbeat_interval, settings.containers_per_heartbeat) == (250, "dynamic")


def test_xml_is_known_by_its_content():
    config = config_of('\ufeff\n<allocations><queue name="a"><weight>2</weight></queue></allocations>')
    assert config.root.queues["a"].weight == 2


@pytest.mark.parametrize("model", [Config, Packing, Settings, Defaults, QueueSpec, Rule])
def test_every_setting_is_documented(model):
    documented = set(re.findall(r"`(\w+)`", (Path(__file__).parents[2] / "docs/settings.md").read_text()))
    assert {field.name for field in fields(model)} <= documented


@pytest.mark.parametrize(("text", "kind"), [("cluster: []\njobs: []", "workload"), ("steps: []", "script")])
def test_another_of_our_files_is_named_for_what_it_is(text, kind):
    assert refusal(config_of, text) == f"queues.yaml: this is a {kind}, not a queue file"
