"""Every block of the README and the manual, with a dashboard for the pages that call one."""

from contextlib import ExitStack

import pytest

from support.manual import DASHBOARD, PAGES, blocks, furnish, run
from support.serving import Server


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_page(page, tmp_path, monkeypatch):
    furnish(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    names, server = {}, None
    with ExitStack() as stack:
        for block in (block for block in blocks(page) if block.mark != "not run"):
            if DASHBOARD in block.text:
                server = server or stack.enter_context(Server(tmp_path))
                block = block._replace(text=block.text.replace(DASHBOARD, server.url))
            run(block, names)
