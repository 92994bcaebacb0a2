"""Each rule beside the harm that it warns of: a replay of the faulty file, and of a sound one with no finding."""

import json
from pathlib import Path
from typing import NamedTuple, get_args

import pytest

from case_files import ANSWER
from support.explaining import SMALL, TO_THE_END, job, nodes, played, script, until
from support.hadoop_files import configuration, setting
from support.inputs import refusal, upload
from support.recorded_cases import cases
from support.resource_manager import APPS_BY_SCHEDULER, QUEUES
from yarnsim.analysis.check.checking import check_files
from yarnsim.analysis.check.findings import Rule
from yarnsim.formats.run_options import RunOptions
from yarnsim.model.errors import UnreadableError

NODE = "8 GiB, 8 vcores"
SHOWN_BY_HADOOP = set()


def findings(queues, site=None, size=NODE):
    name = "q.xml" if queues.startswith("<") else "q.yaml"
    options = RunOptions(site=site and "site.xml", nodes=size and 1, node_size=size)
    return check_files(name, upload({name: queues, "site.xml": site or ""}), options).findings


def shown_by_hadoop(rule):
    """Marks the test of a rule whose harm no replay can show, but Hadoop's recorded answers do."""
    SHOWN_BY_HADOOP.add(rule)
    return pytest.mark.parametrize("rule", [rule])


def xml(inside):
    return f"<allocations>{inside}</allocations>"


def queue(name, inside=""):
    return f'<queue name="{name}">{inside}</queue>'


def long(name, queue, count=8, size=SMALL, **more):
    return job(name, queue, count, size, "1h", **more)


class Harm(NamedTuple):
    """With `faulty` or `sound` in the gap of the file, the apps hold these many containers after two minutes."""

    rule: str
    queues: str
    faulty: str
    sound: str
    steps: list
    held_if_faulty: list
    held_if_sound: list
    site: str | None = None
    node: str = NODE
    needs_cluster: bool = False


ONE = [long("x", "a")]
MANAGED = [long("x", "a", 1, am=SMALL)]
THREE = [long(name, "a", 1) for name in "xyz"]
RIVALS = [long("x", "a"), long("y", "b")]
LATECOMER = [long("x", "a"), until("10s"), long("y", "b")]
LEAF = "root: {queues: {a: {GAP}}}"
PREEMPTING = "scheduler: {preemption: true}\n"
PAIR = "root: {fair_share_timeout: 5s, queues: {a: {}, b: {}}}"
ALLOCATIONS = xml(queue("a", "GAP") + queue("b"))
APPS = "<maxRunningApps>{}</maxRunningApps>".format
MAX = "<maxResources>{}</maxResources>".format
MIN = "<minResources>{}</minResources>".format
POLICY = "<schedulingPolicy>{}</schedulingPolicy>".format
GPU = configuration(setting("yarn.resource-types", "gpu"))

# fmt: off
HARMS = [
    Harm("ignored", ALLOCATIONS, "<maxRunningJobs>1</maxRunningJobs>", APPS(1), THREE, [1, 1, 1], [1, 0, 0]),
    Harm("overridden", ALLOCATIONS, APPS(1) + APPS(5), APPS(1), THREE, [1, 1, 1], [1, 0, 0]),
    Harm("declared-twice", xml(queue("a") + queue("GAP", APPS(1))), "a", "b", THREE, [1, 0, 0], [1, 1, 1]),
    Harm("misread", ALLOCATIONS, MAX("4,096 mb, 9 vcores"), MAX("4096 mb, 9 vcores"), ONE, [0], [4]),
    Harm("percentage-dropped", ALLOCATIONS, MIN("75%"), MIN("6144 mb, 6 vcores"), RIVALS, [4, 4], [6, 2]),
    Harm("zeroed-resource", ALLOCATIONS, MAX("memory-mb=4096"), MAX("memory-mb=4096, vcores=8"), ONE, [0], [4]),
    Harm("zeroed-resource", ALLOCATIONS, MAX("4096 mb, 8 vcores"), MAX("memory-mb=4096, vcores=8"),
         [long("x", "a", size=f"{SMALL}, 1 gpu")], [0], [2], GPU, f"{NODE}, 2 gpu"),
    Harm("queue-not-created", ALLOCATIONS, POLICY("drf"), POLICY("fifo"), ONE, [0], [8]),
    Harm("queue-not-created", xml(queue("p", "GAP" + queue("a"))), POLICY("fifo"), "", [long("x", "p.a")], [0], [8]),
    Harm("no-app-can-run", LEAF, "max_apps: -1", "max_apps: 1", ONE, [0], [8]),
    Harm("zero-maximum", LEAF, "max: 0 vcores", "max: 2 vcores", ONE, [0], [2]),
    Harm("percentage-rounds-to-nothing", LEAF, "max: 10%", "max: 25%", ONE, [0], [2], needs_cluster=True),
    Harm("am-never-starts", LEAF, "max: 512 MiB", "max: 2 GiB", MANAGED, [0], [2]),
    Harm("am-never-starts", LEAF, "max: 1.5 GiB", "max: 2 GiB", MANAGED, [0], [2]),
    Harm("am-never-starts", LEAF, "max_am_share: 0", "max_am_share: 0.2", MANAGED, [0], [2]),
    Harm("am-never-starts", LEAF, "max_am_share: 0.1", "max_am_share: 0.2", MANAGED, [0], [2], needs_cluster=True),
    Harm("am-never-starts", LEAF, "max_container: 0 vcores", "max_container: 1 GiB", MANAGED, [0], [2]),
    Harm("am-never-starts", "root: {queues: {p: {parent: true, max_child: GAP}}}", "512 MiB", "2 GiB",
         [long("x", "p.a", 1, am=SMALL)], [0], [2]),
    Harm("no-room-beside-am", LEAF, "max: 1 vcore", "max: 2 vcores", MANAGED, [1], [2]),
    Harm("am-waits-while-others-run", "root: {queues: {a: {weight: GAP}, b: {}}}", "0.1", "0.5",
         [long("y", "b", 1), *MANAGED], [1, 0], [1, 2], needs_cluster=True),
    Harm("default-caps-root", "defaults: {max_apps: 1}\nroot: {GAP queues: {a: {}, b: {}}}", "", "max_apps: 9,",
         RIVALS, [8, 0], [4, 4]),
    Harm("default-caps-root", "defaults: {max: 50%}\nroot: {GAP queues: {a: {}, b: {}}}", "", "max: 100%,",
         RIVALS, [2, 2], [4, 4]),
    Harm("default-caps-parent",
         "defaults: {max_apps: 1}\nroot: {max_apps: 9, queues: {p: {GAP queues: {a: {max_apps: 2}}}}}",
         "", "max_apps: 2,", [long(name, "p.a", 1) for name in "xy"], [1, 0], [1, 1]),
    Harm("maximum-below-minimum", "root: {queues: {a: {max: 2 GiB, min: GAP}}}", "4 GiB", "1 GiB", ONE, [4], [2]),
    Harm("minimums-exceed-cluster", "root: {queues: {a: {min: 6 GiB}, b: {min: GAP}}}", "6 GiB", "2 GiB",
         RIVALS, [4, 4], [6, 2], needs_cluster=True),
    Harm("minimums-exceed-parent", "root: {queues: {p: {max: GAP, queues: {a: {min: 4 GiB}}}}}", "2 GiB", "4 GiB",
         [long("x", "p.a")], [2], [4]),
    Harm("weight-breaks-drf", "defaults: {policy: drf}\nroot: {queues: {a: {weight: GAP}, b: {}}}", "-1", "1",
         RIVALS, [8, 0], [4, 4]),
    Harm("weight-breaks-drf",
         "defaults: {policy: drf}\nroot: {queues: {a: {}, b: {weight: GAP}, c: {}, d: {}}}", "0", "1",
         [long(name, name) for name in "acd"], [5, 4, 3], [4, 4, 4], node="12 GiB, 12 vcores"),
    Harm("preemption-never-fires", "scheduler: {preemption: GAP}\n" + PAIR, "false", "true", LATECOMER, [8, 0], [6, 2]),
    Harm("preemption-never-fires", "scheduler: {preemption: true, preemption_utilization_threshold: GAP}\n" + PAIR,
         "1", "0.9", LATECOMER, [8, 0], [6, 2]),
    Harm("preemption-never-fires", PREEMPTING + "root: {GAP queues: {a: {}, b: {}}}", "min_share_timeout: 5s,",
         "fair_share_timeout: 5s,", LATECOMER, [8, 0], [6, 2]),
    Harm("preemption-never-fires", PREEMPTING + PAIR.replace("5s,", "5s, GAP"), "fair_share_threshold: 0,", "",
         LATECOMER, [8, 0], [6, 2]),
    Harm("preemption-never-fires", PREEMPTING + PAIR.replace("5s,", "5s, GAP"), "preemptable: false,", "",
         LATECOMER, [8, 0], [6, 2]),
    Harm("preemption-never-fires", PREEMPTING + PAIR.replace("5s,", "5s, GAP"), "max: 50%,", "",
         LATECOMER, [4, 0], [6, 2], needs_cluster=True),
    Harm("no-effect", PREEMPTING + "root: {queues: {a: {fair_share_timeout: 1h}, b: {min_share_timeout: 5s, GAP}}}",
         "", "min: 4 GiB", [*LATECOMER[:2], long("y", "b", 4)], [8, 0], [4, 4]),
    Harm("no-effect",
         PREEMPTING + "root: {fair_share_timeout: 5s, queues: {b: {}, p: {GAP queues: {a: {preemptable: true}}}}}",
         "preemptable: false,", "", [long("x", "p.a"), *LATECOMER[1:]], [8, 0], [6, 2]),
    Harm("no-effect", LEAF, "max_child: 2 GiB", "max: 2 GiB", ONE, [8], [2]),
    Harm("acl-admits-everyone", "root: {GAP queues: {a: {submit_acl: {users: [ana]}}}}", "submit_acl: {},",
         "submit_acl: {}, admin_acl: {},", ONE, [8], [0]),
    Harm("default-queue-rejects", "root: {queues: {p: {queues: {a: {}}}}}\nplacement: [{rule: default, queue: GAP}]",
         "root.p", "root.p.a", ONE, [0], [8]),
    Harm("increment-overrides-minimum", "scheduler: {min_allocation: 512 MiB, GAP}", "", "increment: 512 MiB",
         [long("x", "a", 16, "512 MiB, 1 vcore")], [8], [16], node="8 GiB, 16 vcores"),
    Harm("no-updates", "scheduler: {update_interval: GAP}", "0", "1s", ONE, [0], [8]),
]
# fmt: on


@pytest.mark.parametrize("harm", HARMS, ids=lambda harm: harm.rule)
def test_the_harm_and_its_finding(harm):
    faulty, sound = (harm.queues.replace("GAP", gap) for gap in (harm.faulty, harm.sound))
    for text, held in ((faulty, harm.held_if_faulty), (sound, harm.held_if_sound)):
        apps, _ = played(script(text, nodes(1, harm.node), harm.steps, until("2m"), site=harm.site).scenario)
        assert [app.containers for app in apps.values()] == held
    (found,) = (each for each in findings(faulty, harm.site, harm.node) if each.rule == harm.rule)
    assert found.location.line
    assert found.fix.endswith(".")
    assert (harm.rule in {each.rule for each in findings(faulty, harm.site, None)}) != harm.needs_cluster
    assert findings(sound, harm.site, harm.node) == findings(sound, harm.site, None) == []


@pytest.mark.parametrize(("rack", "node", "rules"), [(-1, "n1", ["no-effect"]), (1, "n2", [])])
def test_one_locality_threshold_alone(rack, node, rules):
    queues = f"scheduler: {{node_locality_threshold: 1, rack_locality_threshold: {rack}}}"
    ask = {"op": "ask", "app": "x", "count": 1, "resources": SMALL, "on": {"n2": 1, "/default-rack": 1}}
    _, events = played(script(queues, nodes(2), {"op": "submit", "app": "x"}, ask, until("5s")).scenario)
    assert (events[-1]["node"], [each.rule for each in findings(queues)]) == (node, rules)


def test_a_weight_of_zero_where_it_upsets_nothing():
    assert findings("defaults: {policy: drf}\nroot: {queues: {a: {}, b: {}, c: {weight: 0}, d: {}}}") == []


def test_a_refusal_has_its_line_and_cause():
    queues = xml("\n" + queue("a", MAX("4 gb")))
    (found,) = findings(queues)
    assert (found.rule, found.location.line) == ("refused", 2)
    assert refusal(script, queues, TO_THE_END) == f"{found.location}: {found.message}"


@shown_by_hadoop("refused")
def test_hadoop_refused_to_reload_the_files_that_check_refuses(rule):
    """Hadoop has further refusals: of sound files, for what they change about the queues in force."""

    def is_refused(name, files):
        try:
            report = check_files(name, upload(files), RunOptions(site="yarn-site.xml"))
        except UnreadableError:
            return None
        return rule in {each.rule for each in report.findings}

    seen = set()
    for name, files in cases().items():
        if b"broken.xml" in files["script.jsonl"]:
            steps = map(json.loads, files["script.jsonl"].splitlines())
            verdicts = [is_refused(step["queues"], files) for step in steps if step["op"] == "reload"]
            assert len(verdicts) - verdicts.count(False) <= files[ANSWER].count(b'"reload_refused"'), name
            seen.update(verdicts)
    assert {True, False} <= seen


@shown_by_hadoop("other-scheduler")
def test_under_another_scheduler_hadoop_disregards_the_queue_file(rule):
    """`report` is capped at four containers, and `retry` must wait. trials/ holds the answers to the real thing."""
    held, found = {}, {}
    for scheduler, apps in APPS_BY_SCHEDULER.items():
        name = scheduler.rpartition(".")[2]
        site = configuration(setting("yarn.resourcemanager.scheduler.class", scheduler))
        held[name] = apps["report"], apps["retry"]
        found[name] = [each.rule for each in findings(QUEUES.read_text(), site, None)]
    assert held == {
        "FairScheduler": (["RUNNING", 4], ["ACCEPTED", 0]),
        "FifoScheduler": (["RUNNING", 6], ["ACCEPTED", 1]),
        "CapacityScheduler": (["FAILED", 0], ["FAILED", 0]),
    }
    assert found == {"FairScheduler": [], "FifoScheduler": [rule], "CapacityScheduler": [rule]}


def test_every_rule_has_a_test_of_its_harm():
    assert {harm.rule for harm in HARMS} | SHOWN_BY_HADOOP == set(get_args(Rule))


def test_every_rule_is_in_the_manual():
    manual = (Path(__file__).parents[3] / "docs/check.md").read_text()
    section = manual.partition("## Rules")[2].partition("\n## ")[0]
    assert tuple(line.split("`")[1] for line in section.splitlines() if line.startswith("| `")) == get_args(Rule)
