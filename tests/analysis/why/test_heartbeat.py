"""One heartbeat's candidates."""

import pytest

from support.explaining import SMALL, TO_THE_END, job, nodes, script, until
from support.inputs import refusal
from yarnsim.analysis.why.heartbeat import explain_heartbeat, explain_heartbeat_step

TWO = "root: {queues: {a: {}, b: {weight: 2}}}"


def verdicts(search):
    return {each.name: each.verdict for each in search.candidates}


def test_candidates_stand_in_policy_order_with_their_shares():
    scenario = script(TWO, nodes(), job("x", "a", count=8), job("y", "b", count=8), TO_THE_END).scenario
    answer = explain_heartbeat(scenario, 3000)
    (search,) = answer.searches
    assert [(each.name, each.depth, each.share, each.verdict) for each in search.candidates] == [
        ("root.b", 0, 1 / 16, "chosen"),
        ("y", 1, 1 / 8, "chosen"),
        ("root.a", 0, 1 / 8, "later"),
        ("x", 1, 1 / 8, "later"),
    ]
    assert search.candidates[1].fitness == pytest.approx(2 * (1 / 8) * (6 / 8))
    assert "containers_per_heartbeat ends it here" in answer.notes[0]


@pytest.mark.parametrize(("tradeoff", "small", "large"), [(1, "chosen", "later"), (0, "outpacked", "chosen")])
def test_packing_changes_the_verdict(tradeoff, small, large):
    jobs = [job("small", "a"), job("large", "a", size="4 GiB, 4 vcores")]
    answer = explain_heartbeat(script(f"tradeoff: {tradeoff}\n{TWO}", nodes(), jobs, TO_THE_END).scenario)
    assert verdicts(answer.searches[0]) == {"root.a": "chosen", "small": small, "large": large}


def test_a_fitter_app_that_holds_too_much_is_off_the_shortlist():
    jobs = [job("large", "a", count=2, size="4 GiB, 4 vcores"), until("1s"), job("small", "a")]
    answer = explain_heartbeat(script(f"tradeoff: 0.5\n{TWO}", nodes(), jobs, TO_THE_END).scenario, 2000)
    assert verdicts(answer.searches[0]) == {"root.a": "chosen", "small": "chosen", "large": "off_shortlist"}


def test_each_search_of_a_heartbeat_sees_the_grants_before_it():
    queues = "scheduler: {containers_per_heartbeat: unlimited}\n" + TWO
    scenario = script(queues, nodes(1, "3 GiB, 3 vcores"), job("x", "a", 5), job("y", "b", 5), TO_THE_END).scenario
    searches = explain_heartbeat(scenario).searches
    assert [(each.free["memory"], each.text[0]) for each in searches] == [(3072, "x"), (2048, "y"), (1024, "y")]


def test_a_heartbeat_that_would_be_skipped_is_explained_too():
    queues = "root: {queues: {a: {max: 1 GiB}}}"
    answer = explain_heartbeat(script(queues, nodes(3), job("x", "a", 2), TO_THE_END).scenario, 10_001, "n3")
    assert (answer.t, answer.node, answer.headline.endswith("gave out nothing.")) == (11_000, "n3", True)
    assert "over its maximum of 1 GiB" in answer.searches[0].candidates[1].text


def test_a_reservation_is_made_held_and_met():
    steps = [job("x", "a", count=6, duration="20s"), until("10s"), job("big", "b", size="3 GiB, 1 vcore"), TO_THE_END]
    made, held, met = (explain_heartbeat(script(TWO, nodes(), steps).scenario, t) for t in (11_000, 12_000, 21_000))
    assert verdicts(made.searches[0]) == {"root.b": "reserves", "big": "reserves"}
    assert (held.searches, "nobody else is served" in held.notes[0]) == ([], True)
    assert ("gave 1 container to big" in met.headline, "fitted now" in met.notes[0]) == (True, True)


def test_backfill_on_a_reserved_node():
    steps = [job("x", "a", count=6), until("10s"), job("big", "b", size="3 GiB, 1 vcore"), until("12s")]
    queues = "packing: {backfill: true}\n" + TWO
    answer = explain_heartbeat(
        script(queues, nodes(), steps, job("quick", "a", duration="2s"), TO_THE_END).scenario, 13_000
    )
    assert ("gave 1 container to quick" in answer.headline, "backfill" in answer.notes[0], len(answer.notes)) == (
        True,
        True,
        1,
    )


def test_a_window_picks_out_of_order():
    light, heavy = job("light", "a"), job("heavy", "a")
    light["stages"][0]["watts"], heavy["stages"][0]["watts"] = 10, 90
    queues = "root: {queues: {a: {window: {policy: max-min}}}}"
    (search,) = explain_heartbeat(script(queues, nodes(), light, heavy, TO_THE_END).scenario).searches
    assert verdicts(search) == {"root.a": "chosen", "light": "blocked", "heavy": "chosen"}


def test_a_scripted_heartbeat_before_any_update():
    ask = [{"op": "submit", "app": "x", "queue": "a"}, {"op": "ask", "app": "x", "count": 1, "resources": SMALL}]
    beat = {"op": "heartbeat", "node": "n1"}
    scenario = script(TWO, nodes(), ask, beat, {"op": "update"}, beat).scenario
    assert "only from the next update" in explain_heartbeat_step(scenario, 3).searches[0].candidates[1].text
    assert verdicts(explain_heartbeat_step(scenario, 5).searches[0])["x"] == "chosen"
    assert refusal(explain_heartbeat_step, scenario, 4) == "step 5 is not a heartbeat"


def test_a_long_line_is_cut_but_keeps_its_winner():
    jobs = [job(f"large-{number}", "a", size="2 GiB, 1 vcore") for number in range(99)]
    cluster = [*nodes(1, SMALL), *nodes(2)[1:]]
    search = explain_heartbeat(script(TWO, cluster, jobs, job("small", "a"), TO_THE_END).scenario).searches[0]
    assert (search.candidates[-1].name, len(search.candidates), search.omitted) == ("small", 14, 87)


def test_no_such_heartbeat():
    scenario = script(TWO, nodes(), job("x", "a"), TO_THE_END).scenario
    assert refusal(explain_heartbeat, scenario, 60_000) == "there is no heartbeat from 1m on; the run ends at 31s"
    assert "there is no node named 'n2'" in refusal(explain_heartbeat, scenario, 0, "n2")
