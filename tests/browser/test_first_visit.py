"""What a newcomer does after `make run`."""

import re
import shutil
from statistics import mean

from playwright.sync_api import expect

from support.pages import legend
from support.serving import REPOSITORY, Server, eventually


def memory_use(page):
    """The points of the utilization chart, as (time, percent)."""
    expect(page.locator("#utilization .trace").first).to_be_attached()
    return page.locator("#utilization .chart").evaluate("({data: [{x, y}]}) => x.map((t, at) => [t, y[at]])")


def test_the_demo_plays_and_answers_to_the_slider_and_to_an_edited_weight(page, tmp_path):
    shutil.copy(REPOSITORY / "queues.yaml", tmp_path)
    with Server(tmp_path) as server:
        page.goto(server.url)
        used = page.locator('[data-queue="root.prod.etl"] [data-field=used]')
        expect(used).not_to_have_text(used.inner_text())
        expect(legend(page, "#shares").first).to_have_text("analytics.adhoc")
        expect(legend(page, "#utilization")).to_have_text(["memory", "vcores"])
        drawn = memory_use(page)
        eventually(lambda: memory_use(page)[-1][0] > drawn[-1][0])

        page.get_by_role("button", name="Pause").click()
        expect(page.locator(".heading .pill")).to_have_text("paused")
        fair = mean(percent for _, percent in memory_use(page))
        page.get_by_label("Tradeoff").fill("0")
        expect(page.locator("#utilization .annotation-text")).to_have_text(["tradeoff 0"])
        turned = server.get("/runs/1")["now"]
        page.get_by_label("Speed").select_option("1200")
        page.get_by_role("button", name="Play").click()
        server.pause_after("/runs/1", turned + 900_000)
        page.get_by_role("button", name="15m").click()
        eventually(lambda: mean(percent for _, percent in memory_use(page)) > fair + 15)

        steady = page.locator('[data-queue="root.batch"] [data-field=steady_share]')
        expect(steady).to_contain_text("110 GiB")  # a seventh of 768 GiB
        page.get_by_role("link", name="Queues").first.click()
        page.locator('[data-queue="root.batch"]').click()
        page.get_by_label("Weight").fill("6")
        page.get_by_role("button", name="Apply to the live run").click()
        expect(page.get_by_role("status")).to_contain_text("Applied to Demo")
        page.get_by_role("link", name="Live").click()
        expect(steady).to_contain_text("384 GiB")
        page.goto("about:blank")


def test_a_script_is_stepped_through(page, server):
    page.goto(f"{server.url}/replays")
    expect(page.locator("#script-text")).to_contain_text("wins back three quarters")
    page.get_by_role("button", name="Step through").click()
    expect(page.locator(".heading .pill")).to_have_text("4 of 4 expectations met")
    happened = page.locator("#happened")
    expect(happened).to_contain_text("add the node n1")
    for _ in range(3):
        page.get_by_role("button", name="Forward").click()
    expect(happened).to_contain_text("experiment/1 is granted on n1")
    page.keyboard.press("ArrowRight")
    expect(happened).to_contain_text("experiment/2 is granted on n1")
    expect(happened).to_contain_text("7 GiB of 8 GiB free")
    expect(page.locator('[data-queue="root.dev"] [data-field=used]')).to_contain_text("2 GiB")
    page.get_by_role("button", name="Back", exact=True).click()
    expect(page).to_have_url(re.compile(r"frame=3$"))
    page.reload()
    expect(happened).to_contain_text("experiment/1 is granted on n1")
