"""The examples and the manual's snippets do what they say."""

import re
from importlib.resources import files
from pathlib import Path

import pytest

import yarnsim
from support.inputs import config_of, load

PROJECT = Path(__file__).parents[1]
EXAMPLES = files("yarnsim.examples")


@pytest.mark.parametrize(("name", "expectations"), [("weights.yaml", 4), ("drf-paper.yaml", 3)])
def test_scripts_meet_their_expectations(name, expectations):
    player = yarnsim.Player(yarnsim.load(EXAMPLES / name).scenario)
    player.play()
    assert [verdict.passed for verdict in player.verdicts] == [True] * expectations


@pytest.mark.parametrize(("policy", "order"), [("drf", "ABABA"), ("fair", "ABBAA")])
def test_the_order_of_grants_in_the_drf_paper(tmp_path, policy, order):
    (tmp_path / "q.yaml").write_text(f"defaults: {{policy: {policy}}}")
    events = yarnsim.replay(EXAMPLES / "drf-paper.yaml", queues=tmp_path / "q.yaml")
    assert "".join(event["container"][0] for event in events if event["event"] == "granted") == order


@pytest.mark.parametrize("shortlist", ["band", "rank"])
@pytest.mark.parametrize(("tradeoff", "waves"), [(1, 12), (0, 6)])
def test_packing_halves_the_waves_of_four_types(tmp_path, shortlist, tradeoff, waves):
    text = (EXAMPLES / "four-types.queues.yaml").read_text()
    (tmp_path / "q.yaml").write_text(text.replace("shortlist: band", f"shortlist: {shortlist}"))
    events = yarnsim.replay(EXAMPLES / "four-types.yaml", queues=tmp_path / "q.yaml", tradeoff=tradeoff)
    starts = [event["t"] for event in events if event["event"] == "granted"]
    assert (len(starts), len(set(starts))) == (240, waves)


def test_the_office_day_finishes_under_the_top_level_queues():
    summary = yarnsim.run(EXAMPLES / "office-day.yaml", queues=PROJECT / "queues.yaml")
    assert summary.finished == summary.apps > 500
    assert all(queue.apps for queue in summary.queues)


def test_a_day_at_facebook_finishes_under_the_top_level_queues():
    trace = PROJECT.parent / "shared/corpus/swim/fb2009-0.tsv"
    if not trace.exists():
        pytest.skip("extra: needs ../shared/corpus")
    assert yarnsim.run(trace, queues=PROJECT / "queues.yaml", nodes=600).finished == 5894


def snippets(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (PROJECT / "docs" / page).read_text(), re.DOTALL)


def test_the_manuals_files_load():
    tree, placement = map(config_of, snippets("settings.md", "yaml"))
    assert (tree.leaves(), len(placement.placement)) == (["root.prod", "root.adhoc"], 2)
    beside = {"queues.yaml": (PROJECT / "queues.yaml").read_text()}
    assert load(snippets("workloads.md", "yaml")[0], beside).scenario.seed == 7
    assert len(load(snippets("replays.md", "json")[0]).scenario.steps) == 3
    assert len(load(snippets("replays.md", "yaml")[1]).scenario.steps) == 4


@pytest.mark.parametrize("window", [None, "size: 4000, policy: max-min"])
def test_the_window_page_has_the_examples_makespans(window, tmp_path):
    text = (EXAMPLES / "window.yaml").read_text()
    (tmp_path / "w.yaml").write_text(text if window else re.sub(r".*window: \{.*\n", "", text))
    row = f"| {f'`{window}`' if window else 'none'} | {yarnsim.run(tmp_path / 'w.yaml').makespan_s:,.0f} s |"
    assert row in (PROJECT / "docs/window.md").read_text()
