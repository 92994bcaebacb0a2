import pytest

from support.serving import Server
from yarnsim.store.queue_file import QueueFile
from yarnsim_web.app import create_app
from yarnsim_web.workspace import Workspace

TOKEN = "a-token-of-enough-length"


@pytest.mark.parametrize(("host", "status"), [("localhost:1", 200), ("[::1]", 200), ("example.test", 403), ("[", 403)])
def test_only_the_names_of_loopback_are_answered(server, host, status):
    assert server.request("GET", "/api/runs", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_write(server, headers):
    assert server.request("POST", "/api/runs/1/cancel", headers=headers).status_code == 403
    assert server.get("/runs/1")["is_open"]


@pytest.mark.parametrize(("destination", "status"), [("document", 200), ("image", 403)])
def test_another_site_can_link_but_not_embed(server, destination, status):
    response = server.request("GET", "/runs/1", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination})
    assert response.status_code == status
    assert "script-src 'self';" in response.headers["Content-Security-Policy"]


def test_a_token_is_needed_for_everything_and_a_link_with_it_signs_in(tmp_path):
    with Server(tmp_path, "--token", TOKEN) as server:
        for path in ("/", "/api/runs", "/api/openapi.json", "/ws/v1/cluster/info", f"/api/runs?token={TOKEN}", "/nope"):
            assert server.request("GET", path).status_code == 401
        assert server.request("GET", "/api/runs", headers={"Authorization": "Bearer wrong"}).status_code == 401
        with_token = {"Authorization": f"Bearer {TOKEN}", "Host": "yarnsim.example.test"}
        assert server.request("GET", "/api/runs", headers=with_token).ok
        assert server.request("GET", "/api/runs", auth=("anyone", TOKEN)).ok

        assert "That token is wrong" in server.request("POST", "/runs", data={"token": "wrong"}).text
        assert "<h1>Runs</h1>" in server.request("POST", "/runs", data={"token": TOKEN}).text
        server.session.cookies.clear()
        page = server.request("GET", f"/runs/1?tab=apps&token={TOKEN}")
        assert (page.status_code, page.url) == (200, f"{server.url}/runs/1?tab=apps")
        assert "HttpOnly" in page.history[0].headers["Set-Cookie"]
        assert TOKEN not in page.history[0].headers["Set-Cookie"]
        assert server.get("/runs")
        assert (
            server.request("POST", "/api/runs/1/cancel", headers={"Origin": "http://example.test"}).status_code == 403
        )


def test_any_address_but_loopback_gets_a_token(tmp_path):
    with Server(tmp_path, "--host", "0.0.0.0") as server:
        assert server.request("GET", "/api/runs").status_code == 401
        assert server.session.get(server.greeting.split()[4]).ok
        assert server.get("/runs")


def test_signing_in_never_leads_to_another_site(store, tmp_path):
    app = create_app(Workspace(store, QueueFile(store.engine, str(tmp_path / "queues.yaml"), b"")), TOKEN)
    for path in ("//example.test/", "/%2Fexample.test", "/%5Cexample.test"):
        response = app.test_client().get(f"http://localhost{path}?token={TOKEN}")
        assert response.status_code == 303
        assert not response.location.startswith(("//", "/\\"))
