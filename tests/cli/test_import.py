"""import, against a server on loopback that answers as it is told."""

import shlex
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import yarnsim
from support.commands import call, in_scratch_folder  # noqa: F401 (a fixture)
from support.records import app, apps_dump, node, nodes_dump

APPS, NODES = "/ws/v1/cluster/apps", "/ws/v1/cluster/nodes"


def conf(settings):
    entries = "".join(
        f"<property><name>{key}</name><value>{value}</value></property>" for key, value in settings.items()
    )
    return f'<?xml version="1.0"?><configuration>{entries}</configuration>'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        answer = self.server.answers.get(self.path.partition("?")[0], (404, {}, ""))
        if answer is None:
            self.server.over.wait()
            return
        status, headers, body = (200, {}, answer) if isinstance(answer, str) else answer
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def manager(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.asked, server.over = f"http://127.0.0.1:{server.server_port}", [], threading.Event()
        server.answers = {
            APPS: apps_dump(app(1, 0, 600, 900_000, 700), app(2, 3000, 600, 900_000, 700, finishedTime=0)),
            NODES: nodes_dump(node("/a"), node("/b"), node("/b", state="LOST")),
            "/conf": conf({"yarn.scheduler.fair.preemption": "true", "ssl.server.keystore.password": "hunter2"}),
        }
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.over.set()
        server.shutdown()


def refusal(*arguments):
    result = call("import", *arguments, "-o", "out")
    assert (result.exit_code, Path("out").exists()) == (2, False)
    return result.stderr


def test_the_files_run_as_it_says(manager):
    result = call("import", f"{manager.url}/cluster/apps/RUNNING", "-o", "my out", "--user", "a&b")
    assert manager.asked == [f"{path}?user.name=a%26b" for path in (APPS, NODES, "/conf")]
    assert "Nodes: 2 running. Apps: 2, of which 1 ended." in result.stdout
    assert "cover 2020-09-13 12:26:40 UTC to 2020-09-13 13:26:40 UTC (1h00m)" in result.stdout
    Path("fair-scheduler.xml").write_text("<allocations/>")
    assert "2 of 2 finished" in call(*shlex.split(result.stdout.splitlines()[-1])[1:]).stdout
    assert yarnsim.load("my out/apps.json", site="my out/yarn-site.xml").scenario.config.scheduler.preemption


def test_settings_that_are_not_the_schedulers_are_not_kept(manager):
    call("import", manager.url, "-o", "out")
    assert [path.name for path in sorted(Path("out").iterdir()) if "hunter2" not in path.read_text()] == [
        "apps.json",
        "nodes.json",
        "yarn-site.xml",
    ]


@pytest.mark.parametrize(("remembered", "warns"), [(1, True), (1000, False)])
def test_it_says_when_apps_may_have_been_forgotten(manager, remembered, warns):
    manager.answers["/conf"] = conf({"yarn.resourcemanager.max-completed-applications": remembered})
    assert ("--window '2020-09-13 12:36:40 UTC..'" in call("import", manager.url, "-o", "out").stdout) == warns


def test_it_does_without_the_settings(manager, caplog):
    manager.answers["/conf"] = (403, {}, "")
    result = call("import", manager.url, "-o", "out")
    assert (result.exit_code, "--site" in result.stdout) == (0, False)
    assert "the settings are not imported" in caplog.text


def test_a_standbys_redirect_is_named_and_not_followed(manager):
    manager.answers[APPS] = (307, {"Location": f"{manager.url}/other{APPS}"}, "This is standby RM.")
    assert f"is a standby, and names '{manager.url}/other' as the active one" in refusal(manager.url)
    assert manager.asked == [APPS]


@pytest.mark.parametrize(
    ("path", "answer", "cause"),
    [
        (APPS, (307, {}, "Can not find any active RM."), "a standby, and knows of no active one"),
        (APPS, (200, {"Refresh": f"3; url=/rm2{APPS}"}, "This is standby RM."), "a standby, and names '/rm2'"),
        (APPS, (302, {"Location": "/sso?token=1"}, ""), "/sso', which is not followed"),
        (APPS, "<html><input type=password></html>", "a login page"),
        (APPS, (401, {"WWW-Authenticate": "Negotiate"}, ""), "it wants a login (401)"),
        (APPS, "<html>It works!</html>", "no ResourceManager's answer"),
        (APPS, (404, {}, ""), "usually on port 8088"),
        (APPS, '{"apps":null}', "it lists no apps"),
        (APPS, '{"apps":{}}', "it lists no apps"),
        (APPS, (200, {"Content-Length": 999}, '{"apps":'), "breaks off"),
        (APPS, None, "no whole answer within 0.3 s"),
        (NODES, '{"nodes":{}}', "no node that is running"),
    ],
)
def test_what_is_wrong_is_named_and_nothing_is_written(manager, path, answer, cause):
    manager.answers[path] = answer
    assert cause in refusal(manager.url, "--timeout", "300ms" if answer is None else "20s")


def test_bad_addresses(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        assert "no answer: Connection refused" in refusal(address)
        assert "hunter2" not in refusal(f"http://ana:hunter2@{address}")
    assert "expected the ResourceManager's web address" in refusal(f"file://{Path.cwd()}")


def test_an_earlier_import_is_kept(manager):
    assert [call("import", manager.url, "-o", "out", *more).exit_code for more in ([], [], ["--force"])] == [0, 2, 0]
