import pytest

from support.databases import BACKENDS
from support.serving import QUEUES, server_on


@pytest.fixture(scope="session", params=BACKENDS)
def _shared_server(request, tmp_path_factory):
    with server_on(request.param, tmp_path_factory.mktemp("web")) as server:
        yield server


@pytest.fixture
def server(_shared_server):
    yield _shared_server
    _shared_server.delete_runs_but_the_demo()
    (_shared_server.folder / "queues.yaml").write_text(QUEUES)
    assert "Traceback" not in _shared_server.log
