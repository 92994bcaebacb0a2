"""Jain's index, slowdowns, intervals and the bound on makespan, against figures worked out by hand."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.contests import rivals
from support.inputs import load, steps_of
from yarnsim.analysis.bounds import makespan_bound
from yarnsim.analysis.estimates import estimate
from yarnsim.analysis.outcome import measure
from yarnsim.analysis.slowdowns import Yardstick, with_other_phases
from yarnsim.model.steps import AddNode


def scenario_of(*jobs, queues="{a: {}, b: {}}", nodes=1, seed=0):
    listed = ", ".join(f"{{name: j{number}, {job}}}" for number, job in enumerate(jobs))
    text = f"""
queues: {{scheduler: {{containers_per_heartbeat: unlimited}}, defaults: {{policy: drf}}, root: {{queues: {queues}}}}}
cluster: [{{count: {nodes}, resources: "4 GiB, 4 vcores"}}]
jobs: [{listed}]"""
    return load(text, seed=seed).scenario


def stage(count, seconds, size="1 GiB, 1 vcore"):
    return f'{{count: {count}, duration: {seconds}s, resources: "{size}"}}'


def test_jain_is_weighted_by_time():
    """a holds the whole node while b waits (1/2) for a quarter of the run, and then b is alone (1)."""
    scenario = scenario_of(f"queue: a, stages: [{stage(4, 1000)}]", f"queue: b, submit: 5s, stages: [{stage(4, 3000)}]")
    assert measure(scenario).jain == pytest.approx(0.25 * 0.5 + 0.75, abs=0.005)


def test_jain_measures_use_against_what_a_queue_is_entitled_to():
    def jain(a_tasks, b_tasks, queues):
        jobs = (f"queue: {name}, stages: [{stage(n, 1000)}]" for name, n in (("a", a_tasks), ("b", b_tasks)))
        return measure(scenario_of(*jobs, queues=queues)).jain

    assert jain(3, 1, "{a: {weight: 3}, b: {}}") == pytest.approx(1, abs=0.002)
    # b has all that it asks for (1), and a has 3 of its share of 2.
    assert jain(3, 1, "{a: {}, b: {}}") == pytest.approx(2.5**2 / (2 * (1.5**2 + 1)), abs=0.002)


@pytest.mark.parametrize(
    ("time", "than", "is_longer"),
    [
        (110_001, 100_000, True),
        (110_000, 100_000, False),
        (3000, 1000, False),
        (3001, 1000, True),
        (None, 5, True),
        (5, None, False),
        (None, None, False),
    ],
)
def test_slowed_means_over_a_tenth_and_two_heartbeats(time, than, is_longer):
    assert Yardstick.of(rivals().given.scenario).is_longer(time, than) == is_longer


def test_other_phases_change_nothing_else():
    loaded = rivals().given
    other = with_other_phases(loaded.scenario)
    changed = [old for old, new in zip(loaded.scenario.steps, other.steps, strict=True) if old != new]
    assert changed == steps_of(loaded, AddNode)


@pytest.mark.parametrize(("count", "student_t"), [(2, 12.706), (5, 2.776), (11, 2.228), (31, 2.042)])
def test_intervals_follow_students_t(count, student_t):
    found = estimate(range(count))
    error = ((count + 1) / 12) ** 0.5  # of the mean of 0, 1, ..., count - 1
    assert (found.mean, found.high - found.mean) == pytest.approx(((count - 1) / 2, student_t * error), rel=1e-3)


@pytest.mark.parametrize(
    ("jobs", "bound"),
    [
        ([f"stages: [{stage(1, 30)}, {stage(2, 20)}]"], 50),  # the chain
        ([f"stages: [{stage(10, 10, '1 GiB, 2 vcores')}]"], 50),  # the vcores
        ([f"stages: [{stage(1, 5)}]", f"submit: 100s, stages: [{stage(8, 10)}]"], 120),  # what arrives late
    ],
)
def test_the_bound_on_makespan(jobs, bound):
    scenario = scenario_of(*jobs)
    assert makespan_bound(scenario, measure(scenario)) == bound


STAGES = st.builds(stage, st.integers(1, 9), st.integers(1, 20), st.sampled_from(["1 GiB, 2 vcores", "3 GiB, 1 vcore"]))
JOBS = st.builds(
    "submit: {}s, am: {}, stages: [{}]".format,
    st.integers(0, 40),
    st.sampled_from(["null", "1 GiB"]),
    st.lists(STAGES, min_size=1, max_size=3).map(", ".join),
)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(JOBS, min_size=1, max_size=4), st.integers(1, 3))
def test_no_run_beats_the_bound(jobs, nodes):
    scenario = scenario_of(*jobs, nodes=nodes)
    outcome = measure(scenario)
    assert makespan_bound(scenario, outcome) <= outcome.summary.makespan_s
