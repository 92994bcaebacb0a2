"""The static files. Their addresses change with their content, so a browser keeps them and never asks again."""

import re
import zlib
from functools import cache
from pathlib import Path
from typing import Final

from flask import Flask, send_file

from yarnsim.analysis.figures.plotly_script import plotly_script

_FOLDER: Final = Path(__file__).resolve().with_name("static")
_IMPORT: Final = re.compile(r'^import .* from "(.+)";$', re.MULTILINE)
_YEAR_SECONDS: Final = 365 * 86_400


def serve_assets(app: Flask) -> None:
    files = [plotly_script(), *sorted(path for path in _FOLDER.rglob("*") if path.is_file())]
    prefix = f"/static/{zlib.crc32(b''.join(path.read_bytes() for path in files)):08x}"
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = _YEAR_SECONDS
    app.static_folder = _FOLDER
    app.add_url_rule(f"{prefix}/<path:filename>", "static", app.send_static_file)
    app.add_url_rule(f"{prefix}/plotly.js", "plotly", lambda: send_file(plotly_script()))
    app.jinja_env.globals.update(static=prefix, modules_of=_modules_of)


@cache
def _modules_of(script: str) -> frozenset[str]:
    """A script and all that it imports. Told of them at once, a browser need not find them level by level."""
    path = _FOLDER / script
    imported = (
        (path.parent / name).resolve().relative_to(_FOLDER) for name in _IMPORT.findall(path.read_text("utf-8"))
    )
    return frozenset([script]).union(*(_modules_of(each.as_posix()) for each in imported))
