"""Windows, scaling, mappings and groups."""

from collections import Counter

import pytest

from support.inputs import load, refusal, submitted
from support.records import app, apps_dump
from yarnsim.analysis.playing import summarize_played
from yarnsim.model.steps import AddNode
from yarnsim.simulation import inspection
from yarnsim.simulation.player import Player

TABLE = "job,submit,queue,user,duration\n" + "".join(
    f"j{n},{n * 60},{['etl_a', 'etl_b', 'bi'][n % 3]},{['ana', 'bo'][n % 2]},30\n" for n in range(60)
)
QUEUES = "root: {queues: {prod: {queues: {etl: {}, bi: {}}}, other: {}}}"
GUARDED = """\
root:
  submit_acl: {}
  admin_acl: {}
  queues: {staff: {submit_acl: {groups: [staff]}}, guests: {}, bi: {}, etl_a: {}, etl_b: {}}
placement: [{rule: primary_group, create: false}, {rule: reject}]
"""


def played(loaded):
    player = Player(loaded.scenario)
    player.play()
    return summarize_played(loaded, player), inspection.app_states(player.simulation)


def queues_of(text=TABLE, queues=QUEUES, **options):
    return Counter(step.queue for _, step in submitted(load(text, {"q": queues}, queues="q", **options)))


def test_recorded_queues_bypass_rules_and_acls():
    loaded = load(TABLE, {"q": GUARDED}, queues="q")
    summary, apps = played(loaded)
    assert (summary.finished, {each.queue for each in apps}) == (60, {"root.bi", "root.etl_a", "root.etl_b"})
    assert any("past placement rules and ACLs" in line for line in loaded.assumptions)


@pytest.mark.parametrize(
    "groups", ["ana : staff x\nbo : guests", "ana: [staff, x]  # first\nbo: guests", "ana,staff\r\nbo,guests"]
)
def test_with_groups_rules_and_acls_decide(groups):
    _, apps = played(load(TABLE, {"q": GUARDED, "g": groups}, queues="q", groups="g"))
    assert {(each.user, each.phase) for each in apps} == {("ana", "finished"), ("bo", "rejected")}
    assert {each.queue for each in apps if each.user == "ana"} == {"root.staff"}


def test_users_without_groups_are_named_and_etc_group_is_refused():
    assert (
        "users who are not in g have a group of their own name: bo"
        in load(TABLE, {"g": "ana x"}, groups="g").assumptions
    )
    assert refusal(load, TABLE, {"g": "staff:x:50:ana,bo"}, groups="g").startswith("g:1: expected a user and then")


def test_queues_that_the_file_lacks_are_named():
    assert any("root.bi, root.etl_a, root.etl_b" in line for line in load(TABLE, {"q": QUEUES}, queues="q").assumptions)


def test_queues_and_users_are_mapped_onto_leaves():
    assert queues_of(map_queue={"etl_*": "prod.etl", "*": "other"}) == {"root.prod.etl": 40, "root.other": 20}
    assert queues_of(map_user={"bo": "root.other"}, map_queue={"*": "prod.bi"}) == {
        "root.other": 30,
        "root.prod.bi": 30,
    }
    assert load(TABLE, map_queue={"*": "all"}).scenario.config.leaves() == ["root.all"]


def test_over_several_leaves_a_namesake_goes_first_and_the_rest_are_dealt():
    loaded = load(
        TABLE, {"q": "root: {queues: {x: {}, y: {}, z: {queues: {bi: {}}}}}"}, queues="q", map_queue={"*": "*"}
    )
    assert [step.queue for _, step in submitted(loaded)[:3]] == ["root.x", "root.y", "root.z.bi"]


def test_a_mapping_that_matches_nothing_is_refused():
    assert refusal(queues_of, map_queue={"etl_c": "other"}).startswith("--map-queue: nothing in the workload is named")
    assert refusal(queues_of, map_user={"bo": "prod"}).startswith("--map-user: the queue file has no leaf 'prod'")


@pytest.mark.parametrize("factor", [0.25, 1.5, 3])
def test_scaling_changes_each_queues_jobs_and_not_the_time_or_the_cluster(factor):
    text = TABLE.replace(",30\n", ",3000\n")
    plain, scaled = load(text), load(text, scale=factor)
    assert Counter(step.queue for _, step in submitted(scaled)) == dict.fromkeys(("etl_a", "etl_b", "bi"), 20 * factor)
    assert submitted(scaled)[-1][0] <= submitted(plain)[-1][0]
    assert [s for s in scaled.scenario.steps if type(s) is AddNode] == [
        s for s in plain.scenario.steps if type(s) is AddNode
    ]


def test_a_window_is_warmed_up_by_the_jobs_already_running_and_counts_only_its_own():
    text = "job,submit,finish,vcores\nover,0,50,4\nhog,60,400,4\nfirst,200,410,2\nsecond,290,420,2\nlater,300,500,4\n"
    loaded = load(text, nodes=1, node_size="8 GiB, 4 vcores", window="100s..5m")
    summary, apps = played(loaded)
    assert [each.name for each in apps] == ["hog", "first", "second"]
    assert (summary.apps, summary.containers, summary.utilization["vcores"]) == (2, 0, 1.0)
    assert summary.queues[0].wait_s.max == pytest.approx(200, abs=3)
    assert summary.queues[0].used == {"memory": 1024, "vcores": 4}
    assert any("1 earlier jobs warm the cluster up, and 2 are left out" in line for line in loaded.assumptions)


def test_with_no_recorded_ends_a_window_gives_its_jobs_the_fate_that_they_have_in_the_whole():
    text, cluster = TABLE.replace(",30\n", ",200\n"), {"nodes": 1, "node_size": "2 GiB, 2 vcores"}
    text = text.replace("etl_a", "bi").replace("etl_b", "bi")
    (_, whole), (summary, part) = played(load(text, **cluster)), played(load(text, window="20m..30m", **cluster))
    assert summary.apps == 10
    assert [each.started for each in part[20:]] == [each.started for each in whole[20:30]]


def test_a_window_in_dates():
    text = apps_dump(*(app(n, n * 3600, 60, 90_000, 70) for n in range(5)))
    assert [time for time, _ in submitted(load(text, window="2020-09-13T14:00..2020-09-13 16:00 UTC"))] == [
        7_200_000,
        10_800_000,
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"window": "2h"}, "--window: expected START..END"),
        ({"window": "2h..1h"}, "--window: the window must end after its start"),
        ({"window": "2024-01-01.."}, "--window: this workload has no dates"),
        ({"window": "5h.."}, "no job is submitted in the window: the first comes at 0s, and the last at 59m"),
        ({"scale": 0}, "--scale must be above 0"),
        ({"scale": 1e-9}, "--scale: 1e-09 times the 60 jobs leaves none"),
        ({"scale": 1e6}, "--scale: there would be more than 2,000,000 jobs"),
    ],
)
def test_bad_options_are_refused(options, message):
    assert refusal(load, TABLE, **options).startswith(message)


def test_a_script_cannot_be_reshaped():
    assert "this is a script" in refusal(load, '{"op": "update"}', scale=2)
