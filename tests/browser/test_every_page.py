"""Names that look like markup, on every page, at a phone's width and in the dark."""

import json

import pytest
from playwright.sync_api import expect

from support.serving import eventually

IMAGE = "<img src=x onerror=alert(1)>"
LINK = "<a href='//x'><b>%{y}</b></a>"  # what Plotly would draw as a link

QUEUES = json.dumps({"root": {"queues": {IMAGE: {}, LINK: {}}}})
STAGES = [{"name": name, "count": 9, "resources": {"memory": 1024}, "duration": 2000} for name in (IMAGE, LINK)]
STEPS = [
    {"op": "add_node", "node": IMAGE, "rack": f"/{IMAGE}", "resources": {"memory": 4096, "vcores": 4}},
    {"op": "submit", "app": IMAGE, "user": IMAGE, "queue": IMAGE, "stages": STAGES},
    {"op": "submit", "app": LINK, "user": LINK, "queue": LINK, "stages": STAGES},
    {"op": "run", "until": 5000},
    {"op": "add_node", "node": LINK, "resources": {"memory": 4096, "vcores": 4}},
    {"op": "remove_node", "node": LINK},
    {"op": "run"},
]
SCRIPT = json.dumps(STEPS)


@pytest.mark.provokes(400)
def test_names_stay_text_and_nothing_overflows_a_phone(page, server):
    (server.folder / "queues.yaml").write_text(QUEUES)
    run = server.finish(SCRIPT, QUEUES, name=IMAGE)
    number = server.get(run)["id"]
    sweep = server.post("/sweeps", {"run": number, "vary": "tradeoff=1,0", "seeds": 1})["key"]
    script = server.post("/scripts", {"name": IMAGE, "text": SCRIPT, "queues": QUEUES})["key"]
    page.set_viewport_size({"width": 380, "height": 800})
    page.goto(f"{server.url}/api")
    page.get_by_label("Switch between light and dark").click()

    for address, place in (
        (run, "#shares .legend"),
        (f"{run}?tab=apps", "#apps"),
        (f"{run}?tab=nodes", ".rack"),
        (f"{run}?tab=summary", "#by-queue"),
        (f"{run}/app?name={IMAGE}", "#dag"),
        (f"/compare/{number}/{number}", "#wait"),
        (f"/sweeps/{sweep}", "h1"),
        (f"/replays/{script}?frame=3", ".walk"),
        ("/replays", ".links"),
        ("/queues", ".outline"),
        ("/runs", "#runs"),
        ("/runs/new", "#source"),
        (f"{run}/app?name=no{IMAGE}", "[role=alert]:visible"),
    ):
        page.goto(server.url + address)
        expect(page.locator(place)).to_contain_text(IMAGE)
        expect(page.locator("main img, main svg a, main b")).to_have_count(0)
        expect(page.locator("html")).to_have_css("color-scheme", "dark")
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 380, address


def test_names_stay_text_in_tooltips(page, server):
    run = server.finish(SCRIPT, QUEUES)
    for address, target, chart in ((run, ".nsewdrag", "#shares"), (f"{run}?tab=apps", ".point >> nth=2", "#timeline")):
        page.goto(server.url + address)
        tooltip = page.locator(f"{chart} .hoverlayer")
        point = page.locator(f"{chart} {target}")
        eventually(lambda: point.hover(force=True) or tooltip.text_content())  # noqa: B023
        expect(tooltip).to_contain_text(LINK)
        expect(page.locator("main svg a")).to_have_count(0)
