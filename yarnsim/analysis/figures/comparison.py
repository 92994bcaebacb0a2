"""A beside B."""

from collections.abc import Sequence
from typing import Any, Final, Literal

from yarnsim.analysis.compare import Comparison, QueueFigures
from yarnsim.analysis.figures.colours import resource_colour
from yarnsim.analysis.figures.style import NEUTRAL, Figure, figure, plain, value_axis
from yarnsim.analysis.figures.units import time_unit
from yarnsim.analysis.rough import rough_duration
from yarnsim.model.queues import ROOT

_COLOURS: Final = (NEUTRAL, resource_colour(0))
_ABOVE: Final = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
_MOST_QUEUES: Final = 25
_ROW_HEIGHT: Final = 34
_ROUND_SECONDS: Final = {
    "1s": 1, "3s": 3, "10s": 10, "30s": 30, "1m": 60, "3m": 180, "10m": 600, "30m": 1800,
    "1h": 3600, "3h": 10_800, "10h": 36_000, "1d": 86_400, "3d": 259_200, "10d": 864_000,
}  # fmt: skip


def queues_figure(
    result: Comparison,
    measure: Literal["wait_s", "completion_s"] = "wait_s",
    statistic: str = "p95",
    sides: Sequence[str] = ("A", "B"),
) -> Figure:
    """Of many leaves, those that change most."""

    def seconds(figures: QueueFigures | None) -> float | None:
        spread = figures and getattr(figures, measure)
        return getattr(spread, statistic) if spread else None

    times = {queue.name: (seconds(queue.a), seconds(queue.b)) for queue in result.queues if queue.is_leaf}
    changed = set(sorted(times, key=lambda name: -abs((times[name][0] or 0) - (times[name][1] or 0)))[:_MOST_QUEUES])
    names = [name for name in times if name in changed]
    series = {side: [times[name][at] for name in names] for at, side in enumerate(sides)}
    return paired_bars(names, series, f"{statistic} {measure.removesuffix('_s')}")


def paired_bars(queues: Sequence[str], series: dict[str, list[float | None]], title: str) -> Figure:
    """Two durations, in seconds, for each queue."""
    unit, unit_name = time_unit(max((time or 0 for times in series.values() for time in times), default=0))
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": plain(name),
            "y": [plain(queue.removeprefix(f"{ROOT}.")) for queue in queues],
            "x": [None if time is None else time / unit for time in times],
            "text": ["" if time is None else rough_duration(time) for time in times],
            "textposition": "outside",
            "textfont": {"size": 10},
            "constraintext": "none",
            "cliponaxis": False,
            "marker": {"color": colour},
            "hovertemplate": "%{y}: %{text}",
        }
        for colour, (name, times) in zip(_COLOURS, series.items(), strict=True)
    ]
    return figure(
        traces,
        xaxis=value_axis(title={"text": f"{title} ({unit_name})"}, rangemode="tozero"),
        yaxis=value_axis(type="category", autorange="reversed", showgrid=False, ticklabelstandoff=6),
        margin={"l": 44, "r": 48, "t": 28, "b": 28},
        legend=_ABOVE,
        height=90 + _ROW_HEIGHT * max(len(queues), 4),
    )


def completions_figure(result: Comparison, sides: Sequence[str] = ("A", "B")) -> Figure:
    """The part of the finished apps that take at most so long."""
    traces: list[dict[str, Any]] = [
        {
            "name": plain(side),
            "x": times,
            "y": list(range(len(times))),
            "text": [rough_duration(time) for time in times],
            "mode": "lines",
            "line": {"color": colour, "width": 2},
            "hovertemplate": "%{y}% within %{text}",
        }
        for side, colour, times in zip(sides, _COLOURS, (result.completions_a, result.completions_b), strict=True)
    ]
    times = [*result.completions_a, *result.completions_b]
    is_wide = bool(times) and max(times) > 10 * min(times)
    scale = {"type": "log", "tickvals": list(_ROUND_SECONDS.values()), "ticktext": list(_ROUND_SECONDS)}
    return figure(
        traces,
        xaxis=value_axis(title={"text": "Completion time"}, **scale if is_wide else {"ticksuffix": "s"}),
        yaxis=value_axis(title={"text": "Apps done within it"}, ticksuffix="%", range=[0, 102]),
        margin={"l": 44, "r": 12, "t": 28, "b": 28},
        legend=_ABOVE,
        hovermode="closest",
    )
