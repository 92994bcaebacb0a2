"""The README and the manual say what is so. trials/test_manual_in_full.py runs the slow blocks too."""

import re
import shlex
from typing import get_args, get_type_hints
from urllib.parse import unquote

import click
import pytest
from msgspec import Struct

import yarnsim
from support.manual import PAGES, PROJECT, blocks, furnish, run, tokens
from yarnsim.cli.main import COMMANDS, cli
from yarnsim.model.queues import Config

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def command_named(name):
    return cli.get_command(click.Context(cli), name)


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    return [unquote(target) for child in inline if (target := child.attrs.get("href") or child.attrs.get("src"))]


def anchors(page):
    """As GitHub makes them."""
    parsed = tokens(page)
    titles = (parsed[at + 1].content for at, token in enumerate(parsed) if token.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@each_page
def test_outputs_are_as_shown(page, tmp_path, monkeypatch):
    furnish(tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks(page):
        if block.is_quick:
            run(block, names)


@each_page
def test_commands_name_what_exists(page):
    """Also those that cannot be run here."""
    targets = re.findall(r"^([a-z]+):", (PROJECT / "Makefile").read_text(), re.MULTILINE)
    for block in blocks(page):
        for line, _ in block.commands():
            match shlex.split(line, comments=True):
                case ["yarnsim", name, *words] if not name.startswith("-"):
                    known = {option for parameter in command_named(name).params for option in parameter.opts}
                    assert {word for word in words if word.startswith("-")} <= known, block.place
                case ["make", target, *_]:
                    assert target in targets, block.place
                case words:
                    paths = [word for word in words if word.startswith(("benchmarks/", "oracle/"))]
                    assert all((PROJECT / path).exists() for path in paths), block.place


@pytest.mark.parametrize("page", [*PAGES, PROJECT / "oracle" / "README.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in (link for link in links(page) if "://" not in link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link


def test_the_architecture_names_modules_that_exist():
    modules = re.findall(r"`([\w/]+\.py)`", (PROJECT / "docs" / "architecture.md").read_text())
    paths = [
        f"/{path.relative_to(PROJECT)}"
        for part in ("yarnsim", "web", "tests")
        for path in (PROJECT / part).rglob("*.py")
    ]
    assert [name for name in modules if not any(path.endswith(f"/{name}") for path in (*paths, "/setup.py"))] == []


def test_the_readme_leads_to_every_page():
    readme, *pages = PAGES
    assert {f"docs/{page.name}" for page in pages} <= {link.partition("#")[0] for link in links(readme)}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_in_the_manual(name):
    text = "".join(page.read_text() for page in PAGES)
    assert f"yarnsim {name}" in text
    for option in (each for each in command_named(name).params if isinstance(each, click.Option)):
        assert any(re.search(rf"(?<![\w-]){spelling}(?![\w-])", text) for spelling in option.opts), option.opts


def test_every_setting_is_in_the_reference():
    def keys(hint, seen):
        if isinstance(hint, type) and issubclass(hint, Struct) and hint not in seen and hint.__name__ != "Quota":
            for name, inner in get_type_hints(hint).items():
                yield name
                yield from keys(inner, {*seen, hint})
        for inner in get_args(hint):
            yield from keys(inner, seen)

    text = (PROJECT / "docs" / "settings.md").read_text()
    assert {key for key in keys(Config, set()) if not re.search(rf"[`{{ ]{key}[`:]", text)} == set()


def test_every_name_of_the_library_is_on_its_page():
    text = (PROJECT / "docs" / "python.md").read_text()
    assert [name for name in yarnsim.__all__ if not re.search(rf"`{name}[`(]", text)] == []
