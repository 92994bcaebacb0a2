"""Each incident: the trouble, its diagnosis and the effect of the fix, with the figures that Hadoop gives."""

from collections import Counter
from pathlib import Path

import pytest
from msgspec.structs import replace

import yarnsim
from support.explaining import SMALL, TO_THE_END, command, job, nodes, played, script
from support.inputs import load
from yarnsim.analysis.changes import with_setting
from yarnsim.analysis.check.checking import check_files
from yarnsim.analysis.why.app import explain_app
from yarnsim.analysis.why.casebook import cases
from yarnsim.analysis.why.cluster import explain_cluster
from yarnsim.formats.run_options import RunOptions
from yarnsim.formats.source import LocalFiles

CASES = {case.name: case for case in cases()}


def scenario(name, changes=None, fixed=False):
    case = CASES[name]
    found = yarnsim.load(case.scenario, queues=case.fixed if fixed else None).scenario
    for setting, value in (changes or {}).items():
        found = replace(found, config=with_setting(found.config, setting, value, declare=True))
    return found


def apps(*arguments, **options):
    return played(scenario(*arguments, **options))[0]


def held(*arguments, **options):
    return [app.containers for app in apps(*arguments, **options).values()]


def why(name, app=None):
    loaded = yarnsim.load(CASES[name].scenario)
    return explain_app(loaded.scenario, app or CASES[name].app, origins=loaded.config_origins)


def findings(name, **options):
    report = check_files(str(CASES[name].queues), LocalFiles(), RunOptions(**options))
    return [(finding.rule, finding.location.line) for finding in report.findings]


def said(answer):
    return " ".join(link.text for link in answer.chain)


def unmet(answer):
    return [condition.name for condition in answer.preemption if not condition.passed]


def test_every_folder_is_listed():
    folder = CASES["siblings"].scenario.parents[1]
    assert {path.parent.name for path in folder.glob("*/scenario.yaml")} == CASES.keys()
    assert len(CASES) == 12


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_it_fails_is_diagnosed_and_passes_with_the_fix(case, monkeypatch):
    def status(line):
        return command(line).exit_code

    monkeypatch.chdir(case.scenario.parent)
    assert status("replay scenario.yaml") == (1 if case.app else 2)
    assert status(case.diagnosis) == (1 if case.diagnosis.startswith("check") else 0)
    assert status(f"replay scenario.yaml --queues {case.fixed.name}") == 0
    assert status(f"check {case.fixed.name} --nodes 3 --node-size '32 GiB, 5 vcores'") == 0


def test_tiny_weight():
    answer = why("tiny-weight")
    assert answer.cause == "am_share"
    assert "allows 81 MiB for AMs = fair share 162 MiB × max_am_share 0.5 (the default)" in said(answer)
    weight = answer.chain[3].setting
    assert (weight.name, weight.value, weight.location.line) == ("root.adhoc.weight", "0.01", 5)
    assert answer.started > apps("tiny-weight")["nightly"].ended
    assert [(each.changes, each.after.wait_ms) for each in answer.proposals] == [
        ({"root.adhoc.max_am_share": "-1"}, 1000),
        ({"root.adhoc.min": "2 GiB"}, 1000),
    ]
    assert apps("tiny-weight", {"root.adhoc.weight": "0"})["query"].started == 6000
    assert findings("tiny-weight", nodes=1, node_size="16 GiB, 16 vcores") == [("am-waits-while-others-run", 5)]


def test_only_masters():
    answer = why("only-masters")
    assert (answer.outlook, answer.cause) == ("stuck", "no_room")
    assert "AMs hold 4 vcores and tasks 0 vcores" in said(answer)
    assert "AMs hold 4 GiB and tasks 0 MiB" in said(answer)
    assert "no progress is possible" in said(answer)
    assert (answer.proposals[0].changes, answer.proposals[0].after.finished) == ({"root.max_apps": "2"}, 4)
    assert [app.granted for app in apps("only-masters").values()] == [1] * 4


def test_only_masters_under_the_default_share_run_two_at_a_time():
    ran = apps("only-masters", {"root.jobs.max_am_share": "null"}).values()
    assert {app.phase for app in ran} == {"finished"}
    assert max(sum(other.started <= app.started < other.ended for other in ran) for app in ran) == 2


@pytest.mark.parametrize("policy", ["fair", "drf"])
def test_only_masters_with_a_queue_each(policy):
    jobs = [job(name, name, 2, am=SMALL) for name in "abcd"]
    loaded = script(f"defaults: {{policy: {policy}}}", nodes(1, "16 GiB, 4 vcores"), jobs, TO_THE_END)
    assert [app.granted for app in played(loaded.scenario)[0].values()] == [1] * 4
    assert explain_app(loaded.scenario, "a").outlook == "stuck"


@pytest.mark.parametrize(
    ("changes", "first", "last"),
    [
        ({}, 666, 904),
        ({"root.jobs.max_apps": "1"}, 122, 1211),
        ({"root.jobs.max_apps": "3"}, 242, 848),
        ({"root.jobs.max_am_share": "0.1"}, 242, 848),
    ],
)
def test_crowded_queue(changes, first, last):
    ends = [app.ended / 1000 for app in apps("crowded-queue", changes).values()]
    assert (min(ends), max(ends)) == (first, last)


def test_crowded_queue_is_put_down_to_its_masters():
    answer = why("crowded-queue")
    assert "AMs hold 10 GiB and tasks 22 GiB" in said(answer)
    best = answer.proposals[0]
    assert list(best.changes) == ["root.max_apps"]
    assert best.after.mean_completion_ms < 0.7 * best.before.mean_completion_ms


def test_default_caps_root():
    def at_once(**options):
        return sum(app.started < 60_000 for app in apps("default-caps-root", **options).values())

    assert (at_once(), at_once(fixed=True)) == (5, 15)
    assert findings("default-caps-root") == [("default-caps-root", 2)]
    answer = why("default-caps-root")
    assert (answer.causes[0].cause, answer.causes[0].subject) == ("queue_apps", "root")
    own, binding = (link.setting for link in answer.chain if link.setting)
    assert (own.value, own.origin, own.location.line) == ("15", "set", 5)
    assert (binding.value, binding.hadoop_name, binding.location.line) == ("5", "queueMaxAppsDefault", 2)


@pytest.mark.parametrize("maximum", ["5%", "4 GiB, 0 vcores"])
def test_no_vcores(maximum):
    changed = scenario("no-vcores", {"root.small.max": maximum})
    for app, outlook in (("managed", "rejected"), ("unmanaged", "failed")):
        answer = explain_app(changed, app)
        assert (answer.outlook, answer.chain[-1].setting.name) == (outlook, "root.small.max")
        assert "can never run" in said(answer)
        assert answer.proposals[0].after.phase == "finished"
    assert findings("no-vcores", nodes=3, node_size="32 GiB, 5 vcores") == [("percentage-rounds-to-nothing", 4)]


@pytest.mark.parametrize("app", ["managed", "unmanaged"])
def test_a_maximum_below_one_container_is_never_rather_than_not_yet(app):
    answer = explain_app(scenario("no-vcores", {"root.small.max": "512 MiB, 1 vcore"}), app)
    assert (answer.outlook, answer.started) == ("never", None)
    assert answer.proposals[0].after.phase == "finished"


def test_half_idle():
    lower = {"scheduler.preemption_utilization_threshold": "0.3"}
    assert (held("half-idle"), held("half-idle", lower), held("half-idle", fixed=True)) == ([4, 0], [3, 1], [2, 2])
    answer = why("half-idle")
    assert unmet(answer) == ["utilization"]
    assert "0.4, is not above preemption_utilization_threshold 0.8" in answer.preemption[1].text
    assert {each.after.containers for each in answer.proposals if lower.items() <= each.changes.items()} == {1, 2}


def test_threshold_of_one():
    assert (held("threshold-of-one"), held("threshold-of-one", fixed=True)) == ([8, 0], [6, 2])
    assert findings("threshold-of-one") == [("preemption-never-fires", 3)]
    assert unmet(why("threshold-of-one")) == ["utilization"]


def test_siblings():
    assert (held("siblings"), held("siblings", fixed=True)) == ([4, 3, 1], [4, 2, 2])
    answer = why("siblings")
    assert unmet(answer)[0] == "starved"
    (spared,) = answer.spared
    assert spared.startswith("outsider in root.q1 keeps 4 containers")
    assert spared.endswith("would fall below its fair share of 4 GiB.")
    assert [kill.container for kill in answer.kills] == ["first/4"]
    assert answer.proposals[0].changes == {"root.q2.b.fair_share_threshold": "1"}


def test_killed_master():
    answer = why("killed-master")
    kills = [(kill.is_master, kill.node, kill.for_place, kill.for_size["memory"]) for kill in answer.kills]
    assert kills == [(False, "n2", "n1", 1024), (True, "n1", None, 2048)]
    assert answer.proposals[0].changes == {"scheduler.am_preemption": "false"}
    spared = explain_app(scenario("killed-master", fixed=True), "urgent")
    assert not any(kill.is_master for kill in spared.kills)
    assert "training in root.batch keeps its AM: am_preemption is off for it." in spared.spared


@pytest.mark.parametrize(
    ("most", "spread", "rounds"),
    [("dynamic", [5, 5], 3), ("unlimited", [8, 2], 1), ("2", [2] * 5, 4), ("1", [1] * 10, 8)],
)
def test_clumped_maps(most, spread, rounds):
    changed = scenario("clumped-maps", {"scheduler.containers_per_heartbeat": most})
    assert list(explain_app(changed, "ten-maps").containers_by_node.values()) == spread
    large = explain_app(changed, "eighty-maps")
    assert [(each.cause, each.ms) for each in large.causes] == [("turn", 1000 * rounds)]


def test_rounded_up():
    def at_half_a_minute(**options):
        events = played(scenario("rounded-up", **options))[1]
        return Counter(
            each["resources"]["memory"] for each in events if each["event"] == "granted" and each["t"] < 30_000
        )

    assert (at_half_a_minute(), at_half_a_minute(fixed=True)) == ({2048: 4}, {1536: 5})
    answer = why("rounded-up")
    assert "It asked for 1500 MiB, which is rounded up to 2 GiB." in said(answer)
    assert answer.proposals[0].changes == {"scheduler.increment": "512 MiB"}
    assert findings("rounded-up") == [("increment-overrides-minimum", 2)]
    cluster = explain_cluster(scenario("rounded-up"))
    (lost,) = cluster.rounding
    assert lost.part["memory"] == pytest.approx(cluster.utilization["memory"] * 548 / 2048, rel=0.02)


def test_am_share_on_parent():
    case = CASES["am-share-on-parent"]
    assert findings(case.name) == [("refused", 3)]
    with pytest.raises(yarnsim.InputError, match=r"queues\.xml:3: root\.team is a parent"):
        yarnsim.load(case.scenario)
    steps = """steps: [{op: reload, queues: broken.xml}, {op: submit, app: late, queue: team}]"""
    files = {"broken.xml": case.queues.read_text().replace("team", "other"), "old.xml": case.fixed.read_text()}
    ran, events = played(load(steps, files, queues="old.xml").scenario)
    assert (events[0]["event"], ran["late"].reason) == ("reload_refused", "root.team is not a leaf queue")


def test_the_manual_lists_every_case():
    page = (Path(__file__).parents[1] / "docs" / "why.md").read_text()
    assert all(f"| {name} |" in page for name in CASES)
