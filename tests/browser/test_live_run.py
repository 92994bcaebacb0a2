import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from support.pages import button, downloaded, legend
from support.serving import BUSY, QUEUES, eventually
from yarnsim.store.store import Store
from yarnsim.store.tables import scenarios

STARVING = QUEUES.replace("  containers_per", "  preemption: true\n  containers_per").replace(
    "    b:\n", "    b:\n      min: 50%\n      min_share_timeout: 1m\n"
)
LATE = BUSY.replace("duration: 10s", "duration: 1h").replace("name: right,", "name: right, submit: 10s,")
DIAMOND = """\
cluster: [{count: 2, resources: "8 GiB, 8 vcores"}]
jobs:
  - name: flow
    queue: a
    planner: heft
    stages:
      - {name: split, resources: 1 GiB, duration: 10s}
      - {name: north, resources: 1 GiB, duration: 20s, after: [split]}
      - {name: south, resources: 1 GiB, duration: 30s, after: [split]}
      - {name: join, resources: 1 GiB, duration: 10s, after: [north, south]}
"""


def test_starvation_and_preemption_are_marked_and_the_past_can_be_visited_and_forked(page, server):
    path = server.start(LATE, STARVING, speed=300)
    server.pause_after(path, 120_000)
    page.goto(server.url + path)
    row = page.locator('[data-queue="root.b"]')
    expect(row.locator("[data-field=used]")).to_contain_text("16 GiB")
    expect(legend(page, "#utilization").last).to_have_text("preemptions")

    chips = (row.locator(".chip"), legend(page, "#shares").nth(1).locator(".chip"))
    [colour] = {chip.evaluate("(chip) => getComputedStyle(chip).backgroundColor") for chip in chips}
    bands = page.locator("#shares .js-fill")
    expect(bands.last).to_have_css("fill", colour)
    legend(page, "#shares").first.click()
    expect(bands).to_have_count(1)

    now, shown = server.get(path)["now"], page.locator("#clock").inner_text()
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Step one heartbeat")
    page.keyboard.press("Escape")
    page.keyboard.press(".")
    expect(page.locator("#clock")).not_to_have_text(shown)
    assert 0 < server.get(path)["now"] - now <= 1000

    page.get_by_label("Time", exact=True).fill("30000")
    expect(row).to_contain_text("starved")
    expect(page).to_have_url(re.compile(r"\?t=30000$"))
    expect(page.get_by_label("Tradeoff")).to_be_disabled()
    page.reload()
    expect(row.locator("[data-field=used]")).to_have_text("0\n0")

    button(page, "Fork").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Fork of work.yaml")
    expect(page.locator("#clock")).to_have_text("00:00:30.000")
    expect(page.get_by_label("Tradeoff")).to_be_enabled()
    assert downloaded(page, page.get_by_role("link", name="Script")).endswith('{"op":"run","until":30000}\n')


@pytest.mark.provokes(400)
def test_a_job_is_submitted_and_nodes_are_added_drained_and_killed(page, server):
    path = server.start(BUSY.replace("10s", "1h"), speed=300)
    server.pause_after(path, 2000)
    page.goto(f"{server.url}{path}?tab=nodes")
    button(page, "Node").click()
    button(page, "Add").click()
    expect(page.locator(".cell")).to_have_count(5)
    page.get_by_role("button", name="n1: 100% of memory").click()
    button(page, "Explain").click()
    expect(page.locator("#heartbeat")).to_contain_text("gave out nothing")
    button(page, "Drain").click()
    expect(page.locator(".cell.draining")).to_have_count(1)
    button(page, "Kill").click()
    expect(page.locator(".cell")).to_have_count(4)

    button(page, "Job").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Name").fill("left")
    button(page, "Submit").click()
    expect(dialog.get_by_role("alert")).to_contain_text("already is an app named 'left'")
    dialog.get_by_label("Name").fill("mine")
    button(page, "Submit").click()
    expect(dialog).to_be_hidden()
    server.api("PATCH", path, {"paused": False})
    server.pause_after(path, server.get(path)["now"] + 5000)
    button(page, "Apps").click()
    expect(page.locator("#timeline .ytick")).to_have_text(["mine", "right", "left"])
    page.locator("#apps tr", has_text="mine").get_by_role("link", name="No node has room").click()
    expect(page.locator("#headline")).to_contain_text("mine in root.a has not finished")
    expect(page.locator("#causes")).to_contain_text("No node with enough free")


def test_a_workflow_shows_its_graph_and_its_plan_against_what_happened(page, server):
    page.goto(f"{server.url}{server.finish(DIAMOND)}/app?name=flow")
    expect(page.locator("#dag .textpoint")).to_have_text(["split", "north", "south", "join"])
    expect(page.locator("#schedule .legendtext")).to_have_text(["planned", "actual"])
    expect(page.locator("#schedule .bars .point")).to_have_count(8)


def test_a_thousand_queues_are_folded_and_searched(page, server):
    teams = ", ".join(f"team{number}: {{}}" for number in range(39))
    queues = "root:\n  queues:\n" + "".join(f"    org{number}: {{queues: {{{teams}}}}}\n" for number in range(25))
    page.goto(server.url + server.finish(BUSY.replace("60000", "1").replace("queue: ", "queue: org1.x"), queues))
    rows = page.locator("[data-queue]")
    expect(rows).to_have_count(26)
    page.get_by_label("Queues under root.org2", exact=True).click()
    expect(rows).to_have_count(26 + 39)
    button(page, "Unfold all").click()
    page.get_by_role("button", name="Show more").click()
    expect(rows).to_have_count(400)
    page.get_by_label("Find a queue").fill("org24.team38")
    expect(rows.locator(".label")).to_have_text(["root", "org24", "team38"])
    button(page, "team38").click()
    expect(legend(page, "#shares")).to_have_text(["used", "demand", "fair share"])


def test_a_run_that_crashes_shows_its_error(page, server):
    path = server.start(speed=1)
    server.post(f"{path}/cancel")
    store = Store(str(server.folder / "yarnsim.db"))
    with store.engine.begin() as connection:
        connection.execute(
            update(scenarios).where(scenarios.c.run_id == server.get(path)["id"]).values(body=b"damaged")
        )
    store.disconnect()
    page.goto(server.url + path)
    button(page, "Resume").click()
    expect(page.get_by_role("alert").last).to_contain_text("yarnsim crashed with error: Error -3 while decompressing")
    eventually(lambda: "Traceback" in server.log)
    server.forget_log()
