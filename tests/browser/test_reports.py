"""Each report draws its charts from the one file, and shows odd names as they are."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.commands import call
from support.contests import QUEUES, RIVALS

NAME = "</script><b>R&D"


@pytest.mark.parametrize(
    ("line", "charts"),
    [
        ("run", 5),
        ("compare 4 8", 3),
        (f"sweep --seeds 2 --vary {NAME}.weight=1,3", 10),
        (f"tune --seeds 1 --goals goals.yaml --vary {NAME}.weight=3", 4),
    ],
    ids=["run", "compare", "sweep", "tune"],
)
def test_a_report_stands_alone(browser, tmp_path, monkeypatch, line, charts):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    texts = {"jobs.yaml": RIVALS, "q.yaml": QUEUES, "goals.yaml": "goals: [{queue: web, max_completion: 36s}]"}
    for name, text in texts.items():
        Path(name).write_text(text.replace("web", NAME))
    result = call(*line.split(), "jobs.yaml", "--queues", "q.yaml", "--report", "r.html")
    assert result.exit_code == 0, result.output

    with browser.new_context() as context:
        requests, problems = [], []
        context.on("request", lambda sent: requests.append(sent.url))
        context.on("console", lambda message: message.type == "error" and problems.append(message.text))
        context.on("weberror", lambda error: problems.append(str(error.error)))
        page = context.new_page()
        page.goto((tmp_path / "r.html").as_uri())
        expect(page.locator(".chart:has(.trace)")).to_have_count(charts)
        expect(page.locator(".chart text", has_text=NAME).first).to_be_visible()
        expect(page.locator("pre, table", has_text=NAME).first).to_be_visible()
        assert (requests, problems) == ([(tmp_path / "r.html").as_uri()], [])
