"""The JavaScript that draws the figures."""

from importlib.util import find_spec
from pathlib import Path


def plotly_script() -> Path:
    """In the installed package, which is not imported."""
    package = find_spec("plotly")
    assert package is not None and package.origin is not None
    return Path(package.origin).parent / "package_data" / "plotly.min.js"
