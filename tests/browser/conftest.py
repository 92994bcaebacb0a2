import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from support.serving import PATIENCE, REPOSITORY, Server

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        end = pytest.fail if os.environ.get("YARNSIM_TEST_NEEDS_BROWSER") else pytest.skip
        end("there is no Chromium on PATH, so the dashboard was not tried in a browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def _shared_server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    shutil.copy(REPOSITORY / "queues.yaml", folder)
    with Server(folder) as server:
        server.api("PATCH", "/runs/1", {"paused": True})
        yield server


@pytest.fixture
def server(_shared_server):
    """With the project's queues.yaml, and the demo paused."""
    yield _shared_server
    _shared_server.delete_runs_but_the_demo()
    shutil.copy(REPOSITORY / "queues.yaml", _shared_server.folder)
    assert "Traceback" not in _shared_server.log


@pytest.fixture(scope="session")
def _shared_tab(browser):
    """A fresh tab for each test would have to fetch and compile Plotly again."""
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE * 1000)
        problems, hosts = [], set()
        context.on("console", lambda message: message.type == "error" and problems.append(message.text))
        context.on("weberror", lambda error: problems.append(str(error.error)))
        context.on("dialog", lambda dialog: problems.append(f"a dialog: {dialog.message}") or dialog.dismiss())
        context.on("request", lambda sent: sent.url.startswith("http") and hosts.add(urlsplit(sent.url).hostname))
        yield context.new_page(), problems, hosts


@pytest.fixture
def page(_shared_tab, server, request):
    """It fails the test on a console error, an alert, or a request to another host."""
    page, problems, hosts = _shared_tab
    problems.clear()
    hosts.clear()
    page.set_viewport_size({"width": 1280, "height": 720})
    yield page
    page.goto(f"{server.url}/api")
    page.evaluate("() => [localStorage, sessionStorage].forEach((storage) => storage.clear())")
    allowed = [f"status of {status}" for marker in request.node.iter_markers("provokes") for status in marker.args]
    assert [problem for problem in problems if not any(words in problem for words in allowed)] == []
    assert hosts == {"127.0.0.1"}


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "provokes(status): the server is meant to answer with it, and Chromium logs that"
    )
