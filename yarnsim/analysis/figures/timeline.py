"""Apps as bars in time."""

from collections.abc import Mapping, Sequence
from typing import Any, Final

from yarnsim.analysis.figures.style import NEUTRAL, Figure, clock, figure, plain, time_axis
from yarnsim.model.states import AppState

_WAITING: Final = "rgba(138, 147, 166, 0.35)"
_ROW_HEIGHT: Final = 16
_LABEL_LENGTH: Final = 24
_MOST_LABELS: Final = 50  # with more rows, the bars get thinner instead


def timeline_figure(apps: Sequence[AppState], now: int, colours: Mapping[str, str]) -> Figure:
    """Grey until an app's first container, and from then on in its queue's colour."""
    ends = [now if app.ended is None else app.ended for app in apps]
    starts = [end if app.started is None else app.started for app, end in zip(apps, ends, strict=True)]
    names = [f"{plain(app.name)} in {plain(app.queue)}" for app in apps]
    return rows_figure(
        [app.name for app in apps],
        now,
        bars("waiting", [app.submitted for app in apps], starts, _WAITING, names),
        bars("running", starts, ends, [colours.get(app.queue, NEUTRAL) for app in apps], names),
    )


def bars(name: str, starts: list[int], ends: list[int], colour: str | list[str], hints: list[str]) -> dict[str, Any]:
    """One bar in each row."""
    return {
        "type": "bar",
        "orientation": "h",
        "name": name,
        "y": list(range(len(starts))),
        "base": [clock(start) for start in starts],
        "x": [end - start for start, end in zip(starts, ends, strict=True)],
        "marker": {"color": colour, "line": {"width": 0}},
        "hovertext": hints,
        "hovertemplate": "%{hovertext}",
    }


def rows_figure(labels: Sequence[str], last: int, *traces: dict[str, Any]) -> Figure:
    rows: dict[str, Any] = {
        "tickvals": list(range(len(labels))),
        "ticktext": [plain(text if len(text) <= _LABEL_LENGTH else f"{text[:_LABEL_LENGTH]}…") for text in labels],
        "tickfont": {"size": 11},
        "ticklabelstandoff": 6,
        "range": [len(labels) - 0.5, -0.5],
        "automargin": True,
        "fixedrange": True,
        "showgrid": False,
        "zeroline": False,
    }
    if len(labels) > _MOST_LABELS:
        rows |= {"tickvals": [], "ticktext": []}
    height = 70 + _ROW_HEIGHT * min(max(len(labels), 4), _MOST_LABELS)
    return figure(
        list(traces), xaxis=time_axis(last), yaxis=rows, barmode="overlay", bargap=0.3, showlegend=False, height=height
    )
