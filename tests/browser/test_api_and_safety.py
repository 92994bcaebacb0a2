import pytest
from playwright.sync_api import expect

from support.pages import button
from support.serving import SHORT, Server
from yarnsim.model.limits import MAX_UPLOAD_BYTES


def test_the_api_page_tells_each_endpoints_fields_and_links_to_the_resource_manager(page, server):
    page.goto(f"{server.url}/api")
    entry = page.locator("details", has_text="/api/runs/{run_id}/charts")
    entry.locator("summary").click()
    expect(entry.get_by_text("integer, by default 300")).to_be_visible()
    address = page.get_by_role("link", name="/ws/v1/cluster/metrics").get_attribute("href")
    assert page.request.get(server.url + address).json()["clusterMetrics"]["totalNodes"] == 48


@pytest.mark.provokes(401)
def test_a_shared_link_asks_for_the_token_and_then_opens(page, tmp_path):
    (tmp_path / "work.yaml").write_text(SHORT)
    with Server(tmp_path, "work.yaml", "--token", "a-token-of-enough-length") as server:
        page.goto(f"{server.url}/runs/1?tab=nodes")
        page.get_by_label("Token").fill("a guess")
        page.keyboard.press("Enter")
        expect(page.locator("form [role=alert]")).to_have_text("That token is wrong.")
        page.get_by_label("Token").fill("a-token-of-enough-length")
        page.keyboard.press("Enter")
        expect(page.locator(".cell")).to_have_count(4)
        page.goto("about:blank")


@pytest.mark.provokes(403)
def test_a_form_on_another_origin_changes_nothing(page, server):
    page.goto("about:blank")
    page.set_content(f'<form method="post" action="{server.url}/api/runs/1/cancel"><button>Go</button></form>')
    with page.expect_navigation() as navigation:
        button(page, "Go").click()
    assert (navigation.value.status, server.get("/runs/1")["is_open"]) == (403, True)


@pytest.mark.provokes(413)
def test_a_file_past_the_limit_is_refused_in_the_form(page, server, tmp_path):
    with (tmp_path / "big.tsv").open("wb") as file:
        file.truncate(16 * MAX_UPLOAD_BYTES)
    page.goto(f"{server.url}/runs/new")
    page.locator("[name=workload]").set_input_files(file.name)
    button(page, "Start").click()
    expect(page.locator("form [role=alert]")).to_contain_text("64 MiB")


@pytest.mark.provokes(404)
def test_a_run_that_is_deleted_under_its_viewer_says_so(page, server):
    path = server.start(speed=1)
    page.goto(f"{server.url}{path}?tab=nodes")
    expect(page.locator(".cell")).to_have_count(4)
    server.api("DELETE", path)
    expect(page.locator("#offline")).to_contain_text("deleted")
    page.reload()
    page.get_by_role("link", name="Go to the live run").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Demo")
