"""A world that goes wrong. The trials do the same to every command, and on a disk that really is full."""

import os
import signal
from pathlib import Path

import pytest

from support.commands import call, in_scratch_folder  # noqa: F401 (a fixture)
from support.faults import closed_pipe, contents, files_limited_to, finish, read_only, start
from support.serving import BUSY, QUEUES, SHORT, eventually, living_in_session


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.setenv("YARNSIM_DB", "runs.db")
    (tmp_path / "queues.yaml").write_text(QUEUES)
    (tmp_path / "short.yaml").write_text(SHORT)
    (tmp_path / "long.yaml").write_text(BUSY.replace("60000", "400000000"))


@pytest.mark.parametrize(
    ("line", "room"),
    [
        ("run short.yaml --out new/csv", 3000),
        ("run short.yaml --report run.html", 3000),
        ("run short.yaml --script-out new/case", 500),
        ("convert short.yaml jobs.jsonl", 100),
        ("convert queues.yaml fair-scheduler.xml", 300),  # which fits, unlike the yarn-site.xml that goes with it
        ("init new", 3000),
    ],
)
def test_what_does_not_fit_leaves_no_trace(tmp_path, line, room):
    (tmp_path / "run.html").write_text("an earlier report")
    before = contents(tmp_path)
    with files_limited_to(room):
        result = call(*line.split())
    assert (result.exit_code, result.stderr.endswith(": cannot be written: File too large\n")) == (2, True)
    assert contents(tmp_path) == before


def test_a_run_that_does_not_fit_in_the_database_is_not_half_saved():
    assert call("run", "short.yaml", "--save").exit_code == 0
    with files_limited_to(40_000):
        assert "the run could not be saved in runs.db" in call("run", "short.yaml", "--save").stderr
    assert "Saved as run 2:" in call("run", "short.yaml", "--save").stderr


@pytest.mark.parametrize(("locked", "cause"), [(".", "Permission denied"), ("copy.yaml", "it is read-only")])
def test_what_is_read_only_stays_as_it_is(tmp_path, locked, cause):
    (tmp_path / "copy.yaml").write_text("mine")
    with read_only(tmp_path / locked):
        outcome = finish(start(tmp_path, "convert", "queues.yaml", "copy.yaml"))
    assert outcome == (2, f"Error: copy.yaml: cannot be written: {cause}\n")
    assert (tmp_path / "copy.yaml").read_text() == "mine"


def test_output_that_nobody_takes(tmp_path):
    with closed_pipe() as pipe, Path("/dev/full").open("w") as full:
        assert finish(start(tmp_path, "check", "queues.yaml", stdout=pipe)) == (141, "")
        assert finish(start(tmp_path, "--version", stdout=full)) == (2, "Error: No space left on device\n")


def test_kill_leaves_no_draft(tmp_path):
    process = start(tmp_path, "run", "long.yaml", "--out", "csv")
    eventually(lambda: len(list(tmp_path.glob("csv/.*"))) == 3)
    process.terminate()
    assert (finish(process), (tmp_path / "csv").exists()) == ((143, ""), False)


def test_the_runs_of_a_killed_sweep_die_with_it(tmp_path):
    process = start(tmp_path, "sweep", "long.yaml", "--jobs", 2, "--seeds", 1)
    eventually(lambda: len(living_in_session(process.pid)) == 3)
    os.kill(process.pid, signal.SIGKILL)
    assert finish(process) == (-signal.SIGKILL, "")  # its pipes close only once they have
