"""The manual's tables of what each feature gains or costs come from running the examples, with one thing changed."""

import re
from pathlib import Path

import pytest

from support.inputs import load
from yarnsim.analysis.rough import rough_duration, rough_memory
from yarnsim.analysis.summary import summarize
from yarnsim.simulation.player import Player

PROJECT = Path(__file__).parents[1]


def completion(summary):
    first_leaf = summary.queues[1].completion_s
    return rough_duration(first_leaf.mean) if first_leaf else "never"


def reads(summary, *distances):
    locality = summary.tasks.locality
    return f"{sum(locality[each] for each in distances) / sum(locality.values()):.0%}"


COLUMNS = {
    "Mean completion": completion,
    "Completion": completion,
    "Jobs finished": lambda summary: str(summary.finished),
    "Node-local maps": lambda summary: reads(summary, "node"),
    "Reads across datacenters": lambda summary: reads(summary, "remote"),
    "Data moved": lambda summary: rough_memory(summary.tasks.bytes_moved / 2**20),
    "Data saved": lambda summary: rough_memory(summary.tasks.bytes_saved / 2**20),
    "Use of vcores": lambda summary: f"{summary.utilization['vcores']:.0%}",
    "Failed runs": lambda summary: f"{summary.tasks.failed_runs:,}",
    "Tasks succeeded": lambda summary: f"{summary.tasks.succeeded:,}",
}

# By page and example: each row's label, and the pattern that it replaces.
TABLES = {
    ("applications", "mapreduce"): {
        "as it is": ("", ""),
        "both locality thresholds at -1": (r"threshold: 0\.5", "threshold: -1"),
        "`slow_start: 100%`": ("slow_start: 5%", "slow_start: 100%"),
    },
    ("applications", "spark"): {
        "as it is": ("", ""),
        "`executors: 20`, not dynamic": ("dynamic: true", "executors: 20"),
        "`executors: 4`, not dynamic": ("dynamic: true", "executors: 4"),
        "without the service": (r"(?s)\njobs:.*?\n\n", "\n"),
    },
    ("data", "affinity"): {
        "as it is, with `wait: 1m`": ("", ""),
        "`wait: 0`": ("wait: 1m", "wait: 0"),
        "`mode: require`": ("wait: 1m", "mode: require"),
        "no `affinity` on the stages": (r" +affinity: .*wait: 1m}\n", ""),
    },
    ("failures", "failures"): {
        "no failures or crashes": (r"crashes:.*|fail: {.*", ""),
        "as it is, with `retry`": ("", ""),
        "`fail`": ("on_failure: retry", "on_failure: fail"),
        "`ignore`": ("on_failure: retry", "on_failure: ignore"),
        "`cancel_successors`": ("on_failure: retry", "on_failure: cancel_successors"),
    },
    ("failures", "elasticity"): {
        "as it is": ("", ""),
        "`crash: n0, downtime: 20m`": ("drain: n0", "crash: n0, downtime: 20m"),
        "`crash: n0`": ("drain: n0", "crash: n0"),
        "`wait_for_nodes: false`": ("wait_for_nodes: true", "wait_for_nodes: false"),
    },
}


def cells(line):
    return [cell.strip() for cell in line.strip("|").split("|")]


def measured_rows(example, changes, headings):
    text = (PROJECT / f"examples/{example}.yaml").read_text()
    for label, (pattern, replacement) in changes.items():
        assert re.search(pattern, text)
        player = Player(load(re.sub(pattern, replacement, text)).scenario)
        player.play()
        summary = summarize(player.simulation)
        yield [label, *(COLUMNS[heading](summary) for heading in headings)]


@pytest.mark.parametrize(("page", "example"), TABLES)
def test_the_table(page, example):
    table = re.search(
        rf"\| `examples/{example}\.yaml` \|.*?\n(?=\n|\Z)", (PROJECT / f"docs/{page}.md").read_text(), re.S
    )
    headings, _, *rows = map(cells, table[0].splitlines())
    assert rows == list(measured_rows(example, TABLES[page, example], headings[1:]))


@pytest.mark.parametrize("page", ["applications", "data", "failures"])
def test_the_pages_workloads_finish(page):
    snippets = re.findall(r"```yaml\n(.*?)```", (PROJECT / f"docs/{page}.md").read_text(), re.S)
    assert snippets
    for snippet in snippets:
        player = Player(load(snippet).scenario)
        player.play()
        assert player.simulation.finished == player.simulation.submitted > 0
