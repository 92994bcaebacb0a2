from importlib.resources import files

import msgspec
import pytest

from support.contests import RIVALS, rivals
from support.inputs import refusal, upload
from yarnsim.analysis.figures.frontier import CURVES, curve_figure, frontier_figure
from yarnsim.analysis.sweep import Budget, Sweep, sweep
from yarnsim.analysis.variants import Variants, parse_axis
from yarnsim.formats.source import LocalFiles
from yarnsim.model.steps import AddNode, Submit
from yarnsim.simulation.player import Player


def swept(*axes, variants=None, seeds=2, **more):
    return sweep(variants or rivals(), [parse_axis(axis) for axis in axes], seeds, **more)


def of_kind(scenario, kind):
    return [step for step in scenario.steps if type(step) is kind]


@pytest.fixture(scope="module")
def four_types():
    return Variants.of_files(str(files("yarnsim.examples") / "four-types.yaml"), LocalFiles())


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a=1, 2,4", "1|2|4"),
        ("a=1..0:0.25", "1|0.75|0.5|0.25|0"),
        ("a=10..45:20", "10|30|45"),
        ("a=2..5", "2|3|4|5"),
        ("a=30s..90s:30s,never", "30s|60s|90s|never"),
        ("a=4 GiB, 2 vcores; 50%", "4 GiB, 2 vcores|50%"),
        ("a=../small.yaml", "../small.yaml"),
    ],
)
def test_values_as_people_write_them(text, values):
    assert "|".join(parse_axis(text).values) == values


@pytest.mark.parametrize(
    ("axes", "cause"),
    [
        (["nodes"], "expected a setting and its values"),
        (["nodes=1..9:0"], "more than 10,000 values"),
        (["nodes=1..200:1", "web.weight=1..200:1"], "80,000 runs"),
        (["nodes=2.5,3"], "nodes: '2.5' is not a whole number"),
        (["root.fair_share_timeout=30s..2m"], "in one unit"),
        (["web.weight=1,2", "root.web.weight=3"], "varied twice"),
        (["web.max=1 gpu;2 gpu"], "unknown resource type 'gpu'"),
    ],
)
def test_mistakes_are_refused_before_any_run(axes, cause):
    assert cause in refusal(swept, *axes, run_many=None)


def test_settings_leave_the_jobs_alone_and_seeds_do_not():
    variants = rivals(tradeoff=0.3)
    plain, other = variants.scenario({}, 4), variants.scenario({"nodes": "9", "tradeoff": "0.8"}, 4)
    assert plain.steps[5:] == other.steps[10:] != variants.scenario({}, 5).steps[5:]
    player = Player(other)
    player.play_until(0)
    assert player.simulation.tradeoff == 0.8


def test_an_assumed_cluster_keeps_its_size_over_the_seeds():
    text = "generators: [{name: j, count: 3, stages: [{count: 10..900, resources: 8 GiB, duration: 1m}]}]"
    variants = Variants.of_files("w", upload({"w": text}))
    assert len({len(of_kind(variants.scenario({}, seed), AddNode)) for seed in range(4)}) == 1


def test_variants_of_a_stored_scenario():
    given = rivals().given.scenario
    other = Variants.of_scenario(given).scenario({"nodes": "6", "scheduler.heartbeat_interval": "1m"}, 1)
    assert of_kind(other, Submit) == of_kind(given, Submit)
    assert len(nodes := of_kind(other, AddNode)) == 6
    assert max(node.phase for node in nodes) > 1000


def test_the_default_sweep_finds_that_packing_halves_four_types(four_types):
    result = sweep(four_types, seeds=1, budget=Budget(slowed=1), objective="makespan")
    fair, best = result.points[0], result.points[result.best]
    assert [point.settings["tradeoff"] for point in result.points][::5] == ["1", "0.5", "0"]
    assert (fair.slowed.mean, fair.makespan_change.mean, best.on_frontier) == (0, 0, True)
    assert best.makespan_change.mean == pytest.approx(-0.5, abs=0.02)
    assert fair.makespan_bound_s.mean <= best.makespan_s.mean
    assert msgspec.json.decode(msgspec.json.encode(result), type=Sweep) == result


def test_the_budget_decides():
    """A heavier batch queue ends sooner only by slowing web's jobs."""
    short_bulk = (
        RIVALS.replace("count: 160", "count: 64").replace("count: 3", "count: 1").replace("count: 8", "count: 64")
    )
    variants = rivals(short_bulk)
    free = swept("batch.weight=3,0.1,30", variants=variants, budget=Budget(slowed=1), seeds=3)
    assert free.points[free.best].settings == {"root.batch.weight": "30"}
    assert free.points[1].slowed.mean == 0.5
    for budget in (Budget(slowed=1, jain=1), Budget(slowed=1, longest_wait_s=0)):
        assert swept("batch.weight=3,0.1,30", variants=variants, budget=budget, seeds=3).best is None
    for budget, allowed in (
        (Budget(), False),
        (Budget(slowed=0.5), True),
        (Budget(slowed=1, worst_slowdown=1.1), False),
    ):
        assert swept("batch.weight=3,0.1", variants=variants, budget=budget).points[1].within_budget == allowed


def test_one_size_of_container_gains_nothing():
    result = swept("tradeoff=1,0.5,0")
    assert result.best is None
    assert "stay with tradeoff 1" in result.findings[0]


def test_stranding_jobs_is_never_best():
    result = swept("batch.max_apps=0,5", budget=Budget(slowed=1))
    stranding = result.points[0]
    assert stranding.completion_change.mean < -0.5
    assert (stranding.stranded, stranding.within_budget, stranding.on_frontier, result.best) == (2, False, False, None)


def test_each_cluster_size_is_held_against_its_own_fair_run():
    result = swept("nodes=2,4", "tradeoff=1,0")
    assert [point.slowed.mean for point in result.points if point.settings["tradeoff"] == "1"] == [0, 0]
    assert result.points[0].makespan_bound_s.mean == 2 * result.points[2].makespan_bound_s.mean == 184 * 10 / 4
    for figure in (frontier_figure(result), *(curve_figure(result, field) for field in CURVES)):
        assert {at for trace in figure["data"] for at in trace["customdata"]} == {0, 1, 2, 3}


def test_a_budget_that_the_baseline_misses_picks_a_point_that_meets_it():
    result = swept("batch.max=100%,75%", budget=Budget(slowed=1, longest_wait_s=1.5), objective="makespan")
    assert result.points[1].makespan_change.mean > 0
    assert result.best == 1


def test_seeds_taken_one_at_a_time_give_the_same(monkeypatch):
    together = swept("web.weight=1,3")
    monkeypatch.setattr("yarnsim.analysis.sweep._STEPS_AT_ONCE", 1)
    assert swept("web.weight=1,3") == together
