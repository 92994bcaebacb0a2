import random

import pytest

from support.inputs import load
from support.random_runs import events_of


def starts(backfill, jobs):
    """In seconds from the first grant. A holds the node, B reserves it, and the others come just after."""
    submits = [
        f"  - {{op: submit, app: {app}, queue: {app}, stages: [{{resources: '{vcores} GiB, {vcores} vcores',"
        f" duration: {seconds}s}}]}}\n  - {{op: update}}\n  - {{op: heartbeat, node: n1}}\n"
        for app, (vcores, seconds) in jobs.items()
    ]
    scenario = load(f"""
queues:
  packing: {{backfill: {str(backfill).lower()}}}
  scheduler: {{containers_per_heartbeat: unlimited, reservation_threshold: 3}}
steps:
  - {{op: add_node, node: n1, resources: '4 GiB, 4 vcores'}}
{"".join(submits)}  - {{op: run}}
""").scenario
    events = events_of(scenario)
    assert events == events_of(scenario, every_heartbeat=True)
    return {event["container"][0]: event["t"] / 1000 for event in events if event["event"] == "granted"}


JOBS = {"A": (2, 10), "B": (4, 5), "C": (2, 8), "D": (2, 12)}


def test_a_short_task_fills_the_gap_and_a_long_one_waits():
    assert starts(True, JOBS) == {"A": 0, "C": 0, "B": 10, "D": 15}


def test_without_backfill_the_gap_stays_empty():
    assert starts(False, JOBS) == {"A": 0, "B": 10, "C": 15, "D": 15}


def test_a_long_task_may_take_what_the_reservation_does_not_need():
    assert starts(True, {"A": (2, 10), "B": (3, 5), "C": (1, 100), "D": (1, 100)}) == {"A": 0, "C": 0, "B": 10, "D": 15}


@pytest.mark.parametrize("seed", range(10))
def test_the_reservation_is_never_delayed(seed):
    rng = random.Random(seed)
    others = {app: (rng.randint(1, 2), rng.randint(1, 30)) for app in "CDEFGH"}
    jobs = {"A": (2, rng.randint(5, 25)), "B": (rng.randint(3, 4), 5), **others}
    assert starts(True, jobs)["B"] == starts(False, jobs)["B"] == jobs["A"][1]
