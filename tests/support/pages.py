"""For tests in the browser."""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def upload(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def downloaded(page, link):
    with page.expect_download() as download:
        link.click()
    return download.value.path().read_text()


def legend(page, chart):
    return page.locator(f"{chart} .legend button")
