import pytest

from support.databases import BACKENDS, empty_database
from support.serving import QUEUES, Server


@pytest.fixture(scope="session", params=BACKENDS)
def _shared_server(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    (folder / "queues.yaml").write_text(QUEUES)
    with empty_database(request.param, folder) as database, Server(folder, "--db", database) as server:
        server.post("/runs/1/heartbeat")
        yield server


@pytest.fixture
def server(_shared_server):
    """With QUEUES as its queue file, and the demo paused."""
    yield _shared_server
    _shared_server.delete_runs_but_the_demo()
    (_shared_server.folder / "queues.yaml").write_text(QUEUES)
    assert "Traceback" not in _shared_server.log
