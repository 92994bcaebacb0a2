"""The two commands, as a user calls them."""

import json

import pytest

from support.explaining import command

WORKLOAD = """\
cluster: {count: 2, resources: "8 GiB, 8 vcores", phase: 0}
queues: {root: {queues: {a: {max_apps: 1}}}}
jobs:
  - {name: first, queue: a, stages: &work [{count: 2, resources: "1 GiB, 1 vcore", duration: 1m}]}
  - {name: "se\\e[2Jcond", queue: a, stages: *work}
  - {name: third, queue: a, stages: *work}
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "w.yaml").write_text(WORKLOAD)
    return lambda name, text: (tmp_path / name).write_text(text)


@pytest.mark.parametrize(
    ("options", "words", "key"),
    [
        ("--app third --at 90s", "root.a.max_apps (maxRunningApps) is 1: set at w.yaml:2", "chain"),
        ("--at 62s --node n1", "chosen: the first in line", "searches"),
        ("", "the limit on running apps of root.a", "idle"),
    ],
)
def test_the_three_questions(write, options, words, key):
    output = command(f"why w.yaml {options}").output
    assert words in output
    assert "\x1b" not in output
    assert json.loads(command(f"why w.yaml {options} --format json").stdout)[key]


def test_proposals_can_be_left_out(write):
    assert ["Replayed" in command(f"why w.yaml --app third {more}").output for more in ("", "--no-proposals")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("options", "words"),
    [("--app thrid", "did you mean 'third'"), ("--at 90", "needs a unit"), ("--app third --node n0", "not both")],
)
def test_bad_questions(write, options, words):
    result = command(f"why w.yaml {options}")
    assert (result.exit_code, words in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        ("root: {queues: {a: {weight: 2}}}", 0, "No findings."),
        ("root:\n  max_apps: 0", 1, "q:2: no-app-can-run: "),
        ("root:\n  wieght: 2", 1, "q:2: refused: "),
        ("<allocations>\n<queue/></allocations>", 1, "q:2: refused: "),
        ("root: {", 2, "Error: q:"),
        ("<allocations>", 2, "not well-formed"),
        ("<configuration/>", 2, "which --site takes"),
        ("", 2, "empty"),
    ],
)
def test_the_exit_status_of_check(write, text, status, words):
    write("q", text)
    result = command("check q")
    assert (result.exit_code, words in result.output) == (status, True)


def test_a_missing_file_is_unreadable(write):
    assert command("check nowhere.xml").exit_code == 2


def test_check_takes_a_cluster_file_and_gives_json(write):
    write("q.yaml", "root: {queues: {a: {weight: 3}, b: {min: 20 GiB}}}")
    report = json.loads(command("check q.yaml --cluster w.yaml --format json").stdout)
    assert [(each["rule"], each["location"]) for each in report["findings"]] == [
        ("minimums-exceed-cluster", {"file": "q.yaml", "line": 1})
    ]
    assert "when all are busy: 20 GiB" in command("check q.yaml --cluster w.yaml").output
    assert "when all are busy" not in command("check q.yaml --cluster w.yaml -q").output
