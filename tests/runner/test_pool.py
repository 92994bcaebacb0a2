import multiprocessing
import os
import signal

import pytest

from support.contests import PLUGIN, QUEUES, rivals
from support.inputs import refusal
from yarnsim.analysis.outcome import run_in_turn
from yarnsim.runner import fingerprint, local_workers
from yarnsim.runner.pool import Pool


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "yarnsim" / "runs"


def scenarios(queues=QUEUES):
    return [rivals(queues=queues).scenario({}, seed) for seed in range(4)]


def interrupt_after(runs):
    def on_progress(done, total):
        if done == runs:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), Pool(jobs=2, on_progress=on_progress, resume=True) as pool:
        pool(scenarios())
    assert multiprocessing.active_children() == []


def resumed(these):
    with Pool(resume=True) as pool:
        assert pool(these) == run_in_turn(these)
    return pool.resumed


def test_results_come_in_order_and_equal_runs_are_done_once():
    progress = []
    these = [*scenarios(), scenarios()[1]]
    with Pool(jobs=3, on_progress=lambda *counts: progress.append(counts)) as pool:
        assert pool(these) == run_in_turn(these)
    assert progress == [(done, 4) for done in range(5)]


def test_an_interrupted_pool_resumes_and_then_cleans_up(cache):
    interrupt_after(3)
    assert resumed(scenarios()) == 3
    assert list(cache.iterdir()) == []


def test_nothing_is_reused_after_an_input_changes():
    interrupt_after(3)
    assert resumed(scenarios(QUEUES.replace("weight: 3", "weight: 2"))) == 0


@pytest.mark.parametrize("changed", ["scheduler/order.py", "analysis/deep/jain.py", "engine.so"])
def test_a_run_has_another_key_after_the_code_changes(tmp_path, monkeypatch, changed):
    monkeypatch.setattr(fingerprint.yarnsim, "__file__", str(tmp_path / "__init__.py"))
    monkeypatch.setattr(fingerprint, "code_fingerprint", fingerprint.code_fingerprint.__wrapped__)
    (tmp_path / changed).parent.mkdir(parents=True, exist_ok=True)
    keys = []
    for text in ("old", "new", "old"):
        (tmp_path / changed).write_text(text)
        keys.append(fingerprint.run_key(rivals().given.scenario))
    assert keys[0] == keys[2] != keys[1]


def test_a_damaged_checkpoint_is_run_again(cache):
    interrupt_after(3)
    cut, flipped, _ = cache.iterdir()
    cut.write_bytes(cut.read_bytes()[:-9])
    flipped.write_bytes(bytes(byte ^ (at == 200) for at, byte in enumerate(flipped.read_bytes())))
    assert resumed(scenarios()) == 1


def test_a_cache_that_cannot_be_written_costs_only_a_warning(cache, caplog):
    cache.parent.write_text("not a folder")
    assert resumed(scenarios()) == 0
    assert caplog.text.count("it will have to start again") == 1


def test_a_run_that_is_killed_ends_the_pool_with_a_message(monkeypatch):
    monkeypatch.setattr(local_workers, "measure", lambda _: os.kill(os.getpid(), signal.SIGKILL))
    assert "a run was killed" in refusal(Pool(), scenarios())
    assert multiprocessing.active_children() == []


def test_runs_that_use_a_plugin_are_not_kept(tmp_path, monkeypatch, cache):
    (tmp_path / "mine.py").write_text(PLUGIN)
    monkeypatch.setenv("YARNSIM_PLUGINS", str(tmp_path / "mine.py"))
    with Pool(resume=True) as pool:
        pool([rivals().scenario({"root.policy": "mine"}), rivals().given.scenario])
        assert len(list(cache.iterdir())) == 1
