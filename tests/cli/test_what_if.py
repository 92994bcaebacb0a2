"""compare, sweep and tune, as a user calls them."""

import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support import commands
from support.contests import QUEUES, RIVALS, XML_QUEUES

COMMAND = [sys.executable, "-P", "-c", "from yarnsim.cli.main import main; main()"]
TUNE = "tune jobs.yaml --goals goals.yaml --vary web.weight=1.2,3 --seeds 1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    files = {
        "jobs.yaml": RIVALS,
        "q.yaml": QUEUES,
        "q.xml": XML_QUEUES,
        "even.yaml": QUEUES.replace("weight: 1", "weight: 3"),
        "big.yaml": "- {count: 8, resources: '2 GiB, 2 vcores'}",
        "goals.yaml": "goals: [{queue: web, max_completion: 36s}]",
    }
    for name, text in files.items():
        Path(name).write_text(text)


def call(line):
    return commands.call(*line.split())


@pytest.mark.parametrize(
    ("sides", "differs", "status"),
    [
        ("q.yaml even.yaml", "root.web.weight", 0),
        ("even.yaml q.xml", "root.web.weight", 1),
        ("q.xml web.weight=3", "root.web.weight", 0),
        ("4 8 --queues q.yaml", "nodes", 0),
        ("big.yaml 4 --queues q.yaml", "nodes", 1),
    ],
)
def test_compare_exits_with_1_when_b_misses_a_goal(sides, differs, status):
    result = call(f"compare {sides} jobs.yaml --goals goals.yaml --format json")
    assert [each["name"] for each in json.loads(result.stdout)["differences"]] == [differs]
    assert result.exit_code == status


def test_compare_reads_a_side_from_a_pipe():
    line = [*COMMAND, "compare", "/dev/stdin", "even.yaml", "jobs.yaml"]
    done = subprocess.run(line, input=QUEUES, capture_output=True, text=True, check=True)
    assert "root.web gains: mean completion" in done.stdout


def test_sweep_prints_a_row_for_each_cluster_size():
    result = call("sweep jobs.yaml --queues q.yaml --vary nodes=2,4,8 --seeds 2 --budget 5%")
    rows = [line.split() for line in result.stdout.splitlines() if line[:1].isdigit()]
    assert [(row[0], row[-1] == "best") for row in rows] == [("2", False), ("4", False), ("8", True)]


@pytest.mark.parametrize(("name", "old", "new"), [("q.yaml", "weight: 1", "weight: 3"), ("q.xml", ">1<", ">3<")])
def test_tune_writes_beside_the_file_and_replaces_nothing_unasked(name, old, new):
    original, beside = Path(name).read_text(), Path(name.replace(".", ".tuned."))
    assert call(f"{TUNE} --queues {name}").exit_code == 0
    assert (Path(name).read_text(), beside.read_text()) == (original, original.replace(old, new))
    beside.write_text("edited since")
    assert json.loads(call(f"{TUNE} --queues {name} --format json").stdout)["written"] == name.replace(".", ".tuned-2.")
    assert beside.read_text() == "edited since"
    call(f"{TUNE} --queues {name} -o {name}")
    assert Path(name).read_text() == original.replace(old, new)


def test_tune_writes_nothing_when_it_fails():
    result = call(f"{TUNE.replace('1.2,3', '1.2')} --queues q.yaml")
    assert (result.exit_code, list(Path().glob("*tuned*"))) == (1, [])
    assert "Still missed: max completion of root.web at most 36s" in result.stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare q.yaml evn.yaml jobs.yaml", "no such file; did you mean 'even.yaml'?"),
        ("compare 0 4 jobs.yaml", "--nodes must lie between 1 and"),
        ("sweep jobs.yaml --vary wieght=1,2", "there is no setting 'wieght'"),
        ("sweep jobs.yaml --budget 10", "a percentage needs its sign"),
        ("sweep jobs.yaml --report jobs.yaml", "must end in .html"),
        ("run jobs.yaml --report missing/r.html", "its folder is missing"),
        (f"{TUNE} --queues q.yaml -o jobs.yaml", "this is an input"),
        (f"{TUNE} --queues q.xml --vary tradeoff=0.5", "Hadoop has no such setting"),
        (f"{TUNE} --queues q.yaml --vary nodes=5", "`yarnsim sweep` can vary it"),
    ],
)
def test_mistakes(line, message):
    result = call(line)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    ("module", "line", "extra"), [("optuna", TUNE, "tune"), ("distributed", "sweep jobs.yaml --dask ,", "dask")]
)
def test_a_missing_extra_is_named(monkeypatch, module, line, extra):
    monkeypatch.setitem(sys.modules, module, None)
    assert f"pip install 'yarnsim[{extra}]'" in call(line).stderr


def test_a_sweep_shows_progress_and_resumes_after_ctrl_c():
    line = "sweep jobs.yaml --queues q.yaml --seeds 3 --jobs 1 --format json"
    terminal, stderr = pty.openpty()
    process = subprocess.Popen([*COMMAND, *line.split()], stderr=stderr, env=os.environ | {"TERM": "xterm"})
    os.close(stderr)
    shown = b""
    while b" 2/36" not in shown:
        shown += os.read(terminal, 200)
    process.send_signal(signal.SIGINT)
    while b"The same command goes on from there" not in shown:
        shown += os.read(terminal, 4096)
    assert process.wait() == 130
    os.close(terminal)
    resumed, fresh = call(line), call(line)
    assert resumed.stderr.startswith("Resumed: ") and fresh.stderr == ""
    assert resumed.stdout == fresh.stdout
