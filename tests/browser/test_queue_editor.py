import pytest
from playwright.sync_api import expect

from support.pages import button, legend, upload
from support.serving import QUEUES, SHORT


@pytest.fixture
def file(server):
    (server.folder / "queues.yaml").write_text(QUEUES)
    return server.folder / "queues.yaml"


@pytest.fixture
def editor(page, server, file):
    page.goto(f"{server.url}/queues?queue=root.a")
    expect(page.get_by_label("Weight")).to_have_value("1")
    return page.locator(".CodeMirror")


def set_weight(page, weight):
    page.get_by_label("Weight").fill(weight)
    page.keyboard.press("Enter")
    expect(page.locator(".CodeMirror")).to_contain_text(f"weight: {weight}  # the first team")


def test_forms_and_text_keep_in_step_and_problems_appear_at_their_lines(page, editor):
    set_weight(page, "3")
    expect(page.locator('[data-queue="root.a"]')).to_contain_text("50% 75%")

    editor.click()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text("      mni: 150%")
    expect(editor.locator(".remark.error")).to_contain_text("unknown key 'mni'")
    expect(page.locator("#remarks")).to_contain_text("line 10")
    expect(button(page, "Save")).to_be_disabled()
    for _ in "mni: 150%":
        page.keyboard.press("Backspace")
    page.keyboard.insert_text("min: 150%")
    expect(editor.locator(".remark.warning").first).to_be_visible()
    page.locator('[data-queue="root.b"]').click()
    expect(page.get_by_label("Minimum")).to_have_value("150%")

    button(page, "Child").click()
    page.get_by_role("dialog").get_by_label("Name").fill("new")
    button(page, "Add").click()
    expect(page.locator("#settings h2")).to_have_text("root.b.new")
    page.reload()
    expect(page.locator("#settings h2")).to_have_text("root.b.new")


@pytest.mark.provokes(409)
def test_a_conflict_loses_nobodys_edit_and_a_version_is_restored(page, editor, file):
    set_weight(page, "3")
    file.write_text(f"{QUEUES}# theirs\n")
    button(page, "Save").click()
    expect(page.locator("#conflict")).to_be_visible()
    expect(page.locator("#diff .removed").last).to_have_text("-# theirs")
    assert "# theirs" in file.read_text()
    button(page, "Save mine over it").click()
    expect(page.get_by_role("status")).to_contain_text("Saved")
    assert file.read_text() == QUEUES.replace("weight: 1  #", "weight: 3  #")

    button(page, "History").click()
    theirs = page.locator("#versions li", has_text="As found on disk").first
    theirs.get_by_role("button", name="Diff").click()
    expect(page.locator("#diff .added")).to_contain_text("weight: 3")
    theirs.get_by_role("button", name="Restore").click()
    expect(editor).to_contain_text("# theirs")


def test_hadoops_file_is_imported_and_exported(page, editor):
    xml = '<allocations><queue name="sales"><weight>7</weight></queue></allocations>'
    button(page, "Import XML").click()
    page.get_by_label("fair-scheduler.xml").set_input_files(upload("f.xml", xml))
    button(page, "Import").click()
    expect(page.locator('[data-queue="root.sales"]')).to_be_visible()
    with page.expect_download(lambda download: download.suggested_filename == "fair-scheduler.xml") as download:
        button(page, "Export XML").click()
    assert "<weight>7" in download.value.path().read_text()


def test_the_edit_is_compared_with_the_saved_file(page, editor):
    set_weight(page, "9")
    button(page, "Compare…").click()
    page.get_by_label("Or on a file of mine").set_input_files(upload("w.yaml", SHORT))
    button(page, "Run both").click()
    expect(page.locator("#findings")).to_contain_text("root.a gains")
    expect(page.locator("tr", has_text="root.a.weight").locator("td")).to_have_text(["root.a.weight", "1", "9"])
    expect(legend(page, "#side-B")).to_have_text(["a", "b"])
