"""first_format.db was written by a real server of the first format. It is never to be written again.

If a test here fails, users' databases would fail too: add a migration, or give the new field a default.
"""

import shutil
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from msgspec import msgpack

from support.serving import eventually
from yarnsim.model.steps import Reload, RemoveNode
from yarnsim.runner.history import History
from yarnsim.runner.stepping import OutlineScript
from yarnsim.runner.studies import Study
from yarnsim.runner.supervisor import Supervisor
from yarnsim.store.queue_file import QueueFile
from yarnsim.store.store import Store
from yarnsim.store.tables import metadata
from yarnsim_web.app import create_app
from yarnsim_web.workspace import Workspace

FINISHED, PAUSED_FORK = 2, 3


@pytest.fixture
def old(tmp_path):
    store = Store(shutil.copy(Path(__file__).with_name("first_format.db"), tmp_path))
    yield store
    store.disconnect()


@pytest.fixture
def get(old):
    client = create_app(Workspace(old, QueueFile(old.engine, "/srv/yarnsim/queues.yaml", b""))).test_client()

    def get(path):
        response = client.get(f"/api{path}")
        assert response.status_code == 200, response.text
        return response.json

    return get


def test_it_ends_up_with_the_tables_that_the_code_uses(old):
    with old.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_the_versions_of_the_queue_file_are_there(get):
    versions = get("/queue-file/versions")
    assert [version["note"] for version in versions] == ["Weight 3 for a", "Weight 2 for a", "As found on disk"]
    for version, weight in zip(versions, (3, 2, 1), strict=True):
        assert f"weight: {weight}  # the first team" in get(f"/queue-file/versions/{version['id']}")["text"]


def test_the_script_still_passes(old, get):
    [script] = get("/scripts")
    outline = OutlineScript(script["key"]).perform(old)
    assert [step.passed for step in outline.steps if step.passed is not None] == [True] * 4


def test_the_runs_show_their_results(old, get):
    runs = [(run["id"], run["status"], run["now"], run["containers"]) for run in get("/runs")]
    assert runs == [(PAUSED_FORK, "paused", 2697, 12), (FINISHED, "finished", 7229, 33)]
    assert get(f"/runs/{FINISHED}/summary")["containers"] == 33
    assert sum(len(old.results.samples(run_id, 1000)) for run_id in (FINISHED, PAUSED_FORK)) == 96
    for run_id in (FINISHED, PAUSED_FORK):
        assert [app.name for app in old.results.snapshot(run_id).apps] == ["left", "right"]
        assert {"a", "b"} <= {trace["name"] for trace in get(f"/runs/{run_id}/charts")["shares"]["data"]}
        assert len(get(f"/runs/{run_id}/queues")["queues"]) >= 3


def test_the_runs_replay_to_their_digests(old):
    assert [type(each.step) for each in old.commands.injections(PAUSED_FORK)] == [RemoveNode, Reload]
    for run in old.runs.newest(2):
        assert History.load(old, run.id).replay(old, run.id, run.now).simulation.digest == run.digest


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_the_paused_run_plays_on(old):
    old.runs.steer(PAUSED_FORK, paused=False, speed=None)
    supervisor = Supervisor(old)
    run = eventually(lambda: supervisor.tick() or (not (run := old.runs.get(PAUSED_FORK)).is_open and run))
    supervisor.stop()
    assert (run.status, run.finished) == ("finished", 2)


@pytest.mark.parametrize("kind", ["comparison", "sweep"])
def test_a_study_keeps_its_findings_and_what_was_asked(old, get, kind):
    [study] = old.tasks.newest(kind, 2)
    findings = get(f"/studies/{study.key}")["findings"]
    assert all(findings[part] for part in ("sentences", "tables", "figures", "result"))
    assert isinstance(msgpack.decode(old.tasks.question(study.key), type=Study), Study)
