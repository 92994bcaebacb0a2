import pytest

from support.contests import QUEUES, RIVALS, XML_QUEUES, goals_of, rivals
from support.inputs import refusal, upload
from yarnsim.analysis.outcome import run_in_turn
from yarnsim.analysis.tuning.knobs import Knob
from yarnsim.analysis.tuning.rewriting import QueueFile
from yarnsim.analysis.tuning.search import Search
from yarnsim.analysis.tuning.tune import tune
from yarnsim.analysis.variants import Variants, parse_axis
from yarnsim.formats.loading import load_scenario
from yarnsim.formats.run_options import RunOptions
from yarnsim.model.steps import Submit

QUICK_PAGES = goals_of("queue: web, max_completion: 36s")
WEIGHTS = [parse_axis("web.weight=0.5,1.2,3,9")]


class Recorder(list):
    def __call__(self, scenarios):
        self.extend(scenarios)
        return run_in_turn(scenarios)


def test_the_smallest_weight_that_works_is_confirmed_on_new_seeds():
    runs = Recorder()
    result = tune(rivals(), QUICK_PAGES, WEIGHTS, seeds=2, run_many=runs)
    assert (result.status, result.settings) == ("tuned", {"root.web.weight": "3"})
    assert [(check.run, check.was_searched) for check in result.checks][1:3] == [("seed 1", True), ("seed 2", False)]
    assert all(check.after[0].met and not check.before[0].met for check in result.checks)
    assert {run.config.root.queues["web"].weight for run in runs if run.seed >= 2} == {1, 3}


def test_it_chooses_the_settings_itself():
    result = tune(rivals(), QUICK_PAGES, trials=16, seeds=1)
    assert {"root.web.weight", "root.web.min", "root.batch.max", "tradeoff"} <= set(result.searched)
    assert (result.status, len(result.changes), result.effects.meets_goals) == ("tuned", 1, True)


def test_it_searches_the_limits_of_root():
    files = upload({"jobs.yaml": RIVALS, "q.yaml": "root: {max_apps: 1, queues: {web: {}, batch: {}}}"})
    variants = Variants.of_files("jobs.yaml", files, RunOptions(queues="q.yaml"))
    result = tune(variants, goals_of("queue: web, max_completion: 1h"), seeds=1)
    assert "root.max_apps" in result.searched


def test_the_search_ends_when_every_change_has_been_tried():
    search = Search([Knob("weight", ("0.5",), ("2",))], lambda changes: [1.0] * len(changes))
    assert (search.run(10**9, seed=0), len(search.misses)) == ((0,), 3)


def test_goals_that_are_met_need_no_change():
    result = tune(rivals(), goals_of("queue: web, max_completion: 1h"), seeds=1)
    assert (result.status, result.changes, len(result.trials)) == ("already_met", [], 1)


def test_it_says_when_nothing_meets_the_goals():
    result = tune(rivals(), goals_of("queue: web, max_completion: 9s"), WEIGHTS, trials=10, seeds=1)
    assert (result.status, result.settings) == ("not_found", {"root.web.weight": "9"})
    assert result.findings[0].startswith("Nothing that was tried meets the goals")


def test_a_goal_is_not_met_by_stranding_the_others():
    result = tune(rivals(), QUICK_PAGES, [parse_axis("batch.max_apps=0")], trials=4, seeds=1)
    assert result.status == "not_found"


def test_a_change_that_fails_on_new_seeds_is_searched_for_again():
    def harder_from_seed_1(scenarios):
        outcomes = run_in_turn(scenarios)
        for scenario, outcome in zip(scenarios, outcomes, strict=True):
            if scenario.seed >= 1 and scenario.config.root.queues["web"].weight < 9:
                outcome.apps[:] = run_in_turn([rivals().scenario({}, scenario.seed)])[0].apps
        return outcomes

    result = tune(rivals(), QUICK_PAGES, WEIGHTS, seeds=1, run_many=harder_from_seed_1)
    assert (result.status, result.settings) == ("tuned", {"root.web.weight": "9"})
    assert "confirmed on seed 2," in result.findings[1]


def test_a_trace_is_confirmed_on_its_last_third():
    job = '  - {{name: {0}{1}, submit: {1}s, queue: {0}, stages: [{{count: {2}, resources: "1 GiB", duration: 5s}}]}}\n'
    jobs = "".join(job.format("batch", 20 * n, 5) + job.format("web", 20 * n + 1, 1) for n in range(60))
    variants = rivals(f'cluster: [{{count: 4, resources: "1 GiB, 1 vcore"}}]\njobs:\n{jobs}')
    runs = Recorder()
    result = tune(variants, goals_of("queue: web, max_wait: 2s"), [parse_axis("batch.max=75%,50%")], run_many=runs)
    assert (result.status, result.settings) == ("tuned", {"root.batch.max": "75%"})
    assert [(check.run, check.after[0].apps) for check in result.checks[:2]] == [
        ("first two thirds", 40),
        ("last third", 20),
    ]
    rejected = [run for run in runs if "50" in str(run.config.root.queues["batch"].max)]
    assert {sum(type(step) is Submit for step in run.steps) for run in rejected} == {80}


def test_the_search_finds_a_pair_that_helps_only_together():
    knobs = [Knob(name, ("-1", "-2"), ("1", "2", "3", "4")) for name in "abcde"]

    def search():
        return Search(knobs, lambda changes: [float(not (c[1] >= 2 and c[3] >= 1)) for c in changes])

    first, second = search(), search()
    assert first.run(150, seed=0) == second.run(150, seed=0) == (0, 2, 0, 1, 0)
    assert list(first.misses) == list(second.misses)


def rewritten(settings, queues, workload=RIVALS, **options):
    files = upload({"jobs.yaml": workload, "queues": queues or "", "site": "<configuration/>"})
    options = RunOptions(queues="queues" if queues else None, **options)
    return (
        QueueFile("jobs.yaml", files, options, load_scenario("jobs.yaml", files, options)).rewritten(settings).decode()
    )


def test_only_the_values_change_in_yaml_and_in_xml():
    settings = {"root.web.weight": "2.5", "root.batch.max": "70%"}
    expected = QUEUES.replace("1   #", "2.5   #") + "      max: 70%\n"
    assert rewritten(settings, QUEUES) == expected
    expected = XML_QUEUES.replace(">1<", ">2.5<").replace('"batch">', '"batch">\n    <maxResources>70%</maxResources>')
    assert rewritten(settings, XML_QUEUES) == expected
    assert rewritten({"root.batch.weight": "1"}, XML_QUEUES) == XML_QUEUES.replace(">3<", ">1<")


def test_queues_inside_the_workload_and_assumed_ones():
    inline = RIVALS + "queues: {root: {queues: {web: {weight: 1}, batch: {}}}}\n"
    assert rewritten({"root.web.weight": "2"}, None, inline) == inline.replace("weight: 1", "weight: 2")
    assert "web: {weight: 2}" in rewritten({"root.web.weight": "2"}, None).replace(
        ":\n      weight: 2", ": {weight: 2}"
    )


@pytest.mark.parametrize(
    ("settings", "queues", "cause"),
    [
        ({"tradeoff": "0.5"}, XML_QUEUES, "Hadoop has no such setting"),
        ({"scheduler.preemption": "true"}, XML_QUEUES, "allocation file has no such setting"),
        ({"root.web.min": "10%"}, XML_QUEUES, "Hadoop ignores a percentage"),
        ({"root.web.weight": "2"}, "root: {queues: {web: &same {weight: 1}, batch: *same}}", "anchor"),
    ],
)
def test_what_a_file_cannot_say_is_refused(settings, queues, cause):
    assert cause in refusal(rewritten, settings, queues)
