"""What all figures share: a layout that suits light and dark pages, the clock, and text that stays text."""

import html
from datetime import datetime, timedelta
from typing import Any, Final

Figure = dict[str, Any]

GRID: Final = "rgba(128, 138, 157, 0.2)"
NEUTRAL: Final = "#8a93a6"
ALERT: Final = "#e5484d"

_DAY_MS: Final = 86_400_000
_START: Final = datetime(1970, 1, 1)


def plain(text: str) -> str:
    """Plotly reads tags and entities in every label."""
    return html.escape(text, quote=False)


def clock(t: int) -> str:
    """Virtual time as a date, since only a date axis has ticks at round minutes and hours."""
    return (_START + timedelta(milliseconds=t)).isoformat(" ", "milliseconds")


def time_axis(last: int) -> dict[str, Any]:
    day = "\nday %-j" if last >= _DAY_MS else ""  # Plotly writes a second line only where it changes
    return {
        "type": "date",
        "gridcolor": GRID,
        "automargin": True,
        "tickangle": 0,
        "ticklabelstandoff": 5,
        "hoverformat": f"{'day %-j, ' if day else ''}%H:%M:%S",
        "tickformatstops": [
            {"dtickrange": [None, 999], "value": "%M:%S.%L"},
            {"dtickrange": [1000, 59_999], "value": f"%H:%M:%S{day}"},
            {"dtickrange": [60_000, None], "value": f"%H:%M{day}"},
        ],
    }


def value_axis(**settings: Any) -> dict[str, Any]:
    return {"gridcolor": GRID, "zeroline": False, "automargin": True, "ticklabelstandoff": 4, **settings}


def figure(traces: list[dict[str, Any]], **layout: Any) -> Figure:
    return {
        "data": traces,
        "layout": {
            "paper_bgcolor": "rgba(0, 0, 0, 0)",
            "plot_bgcolor": "rgba(0, 0, 0, 0)",
            "font": {"family": "system-ui, sans-serif", "size": 12},
            "margin": {"l": 44, "r": 12, "t": 18, "b": 30},
            "legend": {
                "orientation": "h",
                "traceorder": "normal",
                "x": 0,
                "y": 0,
                "yref": "container",
                "yanchor": "bottom",
            },
            "hoverlabel": {"namelength": -1},
            **layout,
        },
    }
