import re

import pytest
from playwright.sync_api import expect

from support.pages import button, downloaded, upload
from support.serving import SHORT


@pytest.mark.provokes(400)
def test_an_upload_runs_once_its_mistake_is_mended(page, server):
    page.goto(f"{server.url}/runs/new")
    page.locator("[name=workload]").set_input_files(upload("w.yaml", SHORT.replace("10s", "ten")))
    button(page, "Start").click()
    expect(page.locator("form [role=alert]")).to_contain_text("w.yaml:3: duration")
    page.locator("[name=workload]").set_input_files(upload("w.yaml", SHORT))
    button(page, "Start").click()
    expect(page.locator(".heading .pill")).to_have_text("finished")
    button(page, "Summary").click()
    expect(page.locator("#by-queue .label")).to_have_text(["root", "a", "b"])
    button(page, "Explain it").click()
    expect(page.locator("#idle")).to_contain_text("memory")
    button(page, "Apps").click()
    rows = downloaded(page, page.get_by_role("link", name="CSV")).splitlines()
    assert [row.split(",")[:4:3] for row in rows] == [["app", "state"], ["left", "finished"], ["right", "finished"]]


def test_runs_from_the_casebook_are_listed_compared_renamed_cancelled_and_deleted(page, server):
    page.goto(f"{server.url}/runs/new")
    page.get_by_label("What to run").select_option("example:threshold-of-one")
    expect(page.locator("#story")).to_contain_text("nothing is ever preempted")
    button(page, "Start").click()
    expect(page.locator(".heading .pill")).to_have_text("finished")
    server.post("/runs", {"example": "threshold-of-one, fixed", "name": "mended", "speed": 0.01})

    page.goto(f"{server.url}/runs")
    row = page.locator("#runs tbody tr").first
    row.get_by_role("button", name="Cancel").click()
    expect(row).to_contain_text("cancelled")
    row.get_by_role("button", name="Rename").click()
    page.get_by_role("dialog").get_by_label("Name").fill("better")
    page.keyboard.press("Enter")
    page.get_by_label("Compare better").check()
    page.get_by_label("Compare threshold-of-one").check()
    button(page, "Compare").click()
    expect(page.locator("tr", has_text="preemption_utilization_threshold")).to_contain_text("0.8")

    page.go_back()
    assert "steps:" in downloaded(page, page.get_by_label("Export as a script").nth(1))
    row.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator("#runs tbody tr")).to_have_count(2)


def test_a_point_of_the_frontier_opens_its_run(page, server):
    page.goto(f"{server.url}/runs/new")
    page.get_by_label("What to run").select_option("example:four-types")
    page.get_by_label("A sweep").check()
    page.get_by_label("Settings to vary").fill("tradeoff=1,0")
    page.get_by_label("Seeds").fill("1")
    button(page, "Start").click()
    page.locator("#frontier .scatterlayer .trace").nth(1).locator(".point").last.click(force=True)
    expect(page).to_have_url(re.compile(r"/runs/\d+$"))
    expect(page.get_by_role("heading", level=1)).to_have_text("four-types, tradeoff 0")


@pytest.mark.provokes(400)
def test_an_uploaded_script_shows_each_walk_and_its_unmet_expectation(page, server):
    script = """\
- {op: add_node, node: n1, resources: "4 GiB, 4 vcores"}
- {op: submit, app: big, queue: a}
- {op: ask, app: big, count: 1, resources: "4 GiB, 4 vcores"}
- {op: submit, app: small, queue: b}
- {op: ask, app: small, count: 1, resources: "1 GiB, 1 vcore"}
- {op: update}
- {op: heartbeat, node: n2}
- {op: expect, app: small, containers: 1}
"""
    queues = "tradeoff: 0\nroot: {queues: {a: {}, b: {}}}\n"
    page.goto(f"{server.url}/replays")
    expect(page.locator("#script-name")).to_have_text("weights.yaml")
    page.locator("#upload").set_input_files([upload("s.yaml", script), upload("q.yaml", queues)])
    expect(page.locator("#script-name")).to_have_text("s.yaml")
    button(page, "Step through").click()
    expect(page.locator("#script-text .remark")).to_contain_text("s.yaml:7: there is no node named 'n2'")
    page.locator("#upload").set_input_files([upload("t.yaml", script.replace("n2", "n1")), upload("q.yaml", queues)])
    expect(page.locator("#script-name")).to_have_text("t.yaml")
    button(page, "Step through").click()

    expect(page.locator(".heading .pill.bad")).to_have_text("0 of 1 expectation met")
    page.get_by_role("button", name="n1 heartbeats").click()
    expect(page.locator(".walk tr.won .label")).to_have_text(["a", "big"])
    expect(page.locator(".walk tr", has_text="outpacked")).to_contain_text("root.a fills the node better")
    page.keyboard.press("]")
    expect(page.locator("#happened .banner.error")).to_contain_text("containers: 0")

    page.get_by_role("link", name="Edit").click()
    expect(page.locator("#script-name")).to_have_text("t.yaml")
    button(page, "Delete t.yaml").click()
    button(page, "Delete").click()
    expect(page.get_by_role("link", name="t.yaml")).to_have_count(0)
    assert "t.yaml" not in [script["name"] for script in server.get("/scripts")]
