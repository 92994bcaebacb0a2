"""The page around a report. It holds Plotly and all its data, and asks for nothing over the network."""

from collections.abc import Sequence
from html import escape
from importlib.resources import files

from msgspec import Struct, json

from yarnsim.analysis.figures.plotly_script import plotly_script
from yarnsim.analysis.figures.style import Figure
from yarnsim.analysis.tabulating import Table

_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
_WIDE_COLUMNS = 5


class Chart(Struct, frozen=True):
    title: str
    figure: Figure
    is_wide: bool = False


class Points(Struct, frozen=True):
    title: str
    sentences: Sequence[str]


class Printout(Struct, frozen=True):
    title: str
    text: str


Part = Chart | Points | Printout | Table


def page(title: str, subtitle: str, parts: Sequence[Part]) -> bytes:
    assets = files(__package__)
    figures = json.encode([part.figure for part in parts if isinstance(part, Chart)]).decode().replace("<", r"\u003c")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{(assets / "page.css").read_text("utf-8")}</style>
</head>
<body>
<header><small>yarnsim</small><h1>{escape(title)}</h1><p>{escape(subtitle)}</p></header>
<main>
{"".join(map(_section, parts))}</main>
<script type="application/json" id="figures">{figures}</script>
<script>{plotly_script().read_text("utf-8")}</script>
<script>{(assets / "page.js").read_text("utf-8")}</script>
</body>
</html>
""".encode(errors="replace")


def _section(part: Part) -> str:
    match part:
        case Chart():
            height = part.figure["layout"].get("height", 340)
            is_wide, body = part.is_wide, f'<div class="chart" style="height: {height}px"></div>'
        case Points():
            is_wide, body = True, f"<ul>{_each('li', part.sentences)}</ul>"
        case Printout():
            is_wide, body = True, f"<pre>{escape(part.text)}</pre>"
        case Table():
            rows = "".join(f"<tr>{_each('td', row)}</tr>" for row in part.rows)
            table = f"<table><thead><tr>{_each('th', part.headings)}</tr></thead><tbody>{rows}</tbody></table>"
            note = f"<p>{escape(part.note)}</p>" if part.note else ""
            is_wide, body = len(part.headings) >= _WIDE_COLUMNS, f'<div class="table">{table}</div>{note}'
    return f'<section class="{"wide" * is_wide}"><h2>{escape(part.title)}</h2>{body}</section>\n'


def _each(tag: str, texts: Sequence[str]) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)
