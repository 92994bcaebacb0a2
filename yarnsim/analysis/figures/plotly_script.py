"""The JavaScript that draws the figures."""

from pathlib import Path


def plotly_script() -> Path:
    """plotly.js-basic-dist-min 4.2.0. It draws only scatter, bar and pie traces, and loads in a quarter of the time."""
    return Path(__file__).parent / "vendor" / "plotly-basic.min.js"
