"""SIGKILL before each line that writes something, in turn. Random moments seldom fall between two such lines."""

import itertools
import os
import signal
import sys
from functools import partial

import pytest

from support.small_runs import scenario
from yarnsim.formats.writing import write_whole
from yarnsim.runner.saving import save_run
from yarnsim.simulation.player import Player
from yarnsim.store.queue_file import QueueFile
from yarnsim.store.store import Store

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def is_killed(action, line, files):
    """Acts in a child, which is killed once it has run so many lines of these files. False if it got through."""
    lines = itertools.count()

    def trace(frame, event, _):
        if event == "line" and next(lines) == line:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace if frame.f_code.co_filename.endswith(files) else None

    if (child := os.fork()) == 0:
        try:
            sys.settrace(trace)
            action()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL)
    return status != 0


def test_an_output_file_is_the_old_or_the_new(tmp_path):
    path, seen = tmp_path / "report.html", set()
    for line in itertools.count():
        path.write_bytes(b"old")
        if not is_killed(partial(write_whole, str(path), b"new" * 9999), line, "writing.py"):
            break
        seen.add(path.read_bytes())
    assert seen == {b"old", b"new" * 9999}


def test_a_save_loses_no_text_and_leaves_the_file_open_to_the_next(tmp_path):
    path, store = tmp_path / "queues.yaml", Store(str(tmp_path / "yarnsim.db"))
    file, replaced = QueueFile(store.engine, str(path), b""), set()
    for line in itertools.count():
        by_hand, mine = f"by hand {line}", f"mine {line}"
        path.write_text(by_hand)
        store.disconnect()
        if not is_killed(partial(file.save, mine, file.read().base, ""), line, ("writing.py", "queue_file.py")):
            break
        assert path.read_text() in (by_hand, mine)
        if path.read_text() == mine:
            assert [file.version(version.id) for version in file.versions(2)] == [mine, by_hand]
        replaced.add(path.read_text() == mine)
    assert (replaced, list(tmp_path.glob(".*"))) == ({False, True}, [])


def test_a_database_opens_wherever_its_creation_was_cut_short(tmp_path):
    Store(str(tmp_path / "imports.db")).disconnect()
    for line in itertools.count(0, 3):
        address = str(tmp_path / f"{line}.db")
        if not is_killed(partial(Store, address), line, ("database.py", "first_tables.py")):
            break
        store = Store(address)
        assert (store.runs.newest(1), store.scripts.newest(1), store.has_waiting_work()) == ([], [], False)
        store.disconnect()
    assert line > 50


def test_a_saved_run_is_there_whole_or_not_at_all(tmp_path):
    address, played = str(tmp_path / "yarnsim.db"), scenario()
    store = Store(address)
    for line in itertools.count():
        store.disconnect()
        if not is_killed(partial(save_run, played, Player(played), "mine", address), line, "store/runs.py"):
            break
        assert store.runs.newest(1) == []
    [run] = store.runs.newest(2)
    assert (line > 10, run.status, store.results.summary(run.id).containers) == (True, "finished", 200)
