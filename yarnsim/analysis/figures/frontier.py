"""A sweep's points. Each has its position among them as `customdata`."""

from collections.abc import Sequence
from typing import Any, Final

from yarnsim.analysis.estimates import Estimate
from yarnsim.analysis.figures.colours import resource_colour
from yarnsim.analysis.figures.style import ALERT, NEUTRAL, Figure, figure, plain, value_axis
from yarnsim.analysis.figures.units import time_unit
from yarnsim.analysis.sweep import Objective, Point, Sweep, frontier
from yarnsim.formats.units import is_number

# The fields of a point that can be drawn.
CURVES: Final = {
    "completion_s": "Mean completion time",
    "makespan_s": "Makespan",
    "utilization": "Utilization",
    "slowed": "Jobs slowed",
    "worst_slowdown": "Worst slowdown",
    "longest_wait_s": "Longest wait",
    "jain": "Jain index",
}
_BESIDE: Final = {"makespan_s": ("makespan_bound_s", "lower bound"), "slowed": ("noise", "other phases alone")}
_FIELD_OF: Final[dict[Objective, str]] = {
    "completion": "completion_s",
    "makespan": "makespan_s",
    "utilization": "utilization",
}
_BELOW: Final = {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"}
_MOST_LABELS: Final = 6


def frontier_figure(result: Sweep, measure: Objective = "completion") -> Figure:
    """The measure against the part of the jobs that are slowed."""
    points, field = result.points, _FIELD_OF[measure]
    scale, title = _scale(result, field)
    front = frontier(points, measure)

    def trace(name: str, positions: Sequence[int], **style: Any) -> dict[str, Any]:
        return {
            "name": plain(name),
            "x": [100 * points[at].slowed.mean for at in positions],
            "y": [scale * getattr(points[at], field).mean for at in positions],
            "customdata": list(positions),
            "hovertext": [plain(points[at].label) for at in positions],
            "hovertemplate": "%{hovertext}<br>%{y:.3~r}, with %{x:.1f}% of the jobs slowed<extra></extra>",
            "mode": "markers",
            "cliponaxis": False,
            **style,
        }

    traces = [trace("frontier", front, mode="lines", line={"color": NEUTRAL, "width": 1.25}, hoverinfo="skip")]
    del traces[0]["hovertemplate"]
    for number, (name, positions) in enumerate(_series(result).items()):
        marker = {"color": resource_colour(number), "size": 9}
        traces.append(trace(name, positions, marker=marker, showlegend=bool(name)))
    if result.best is not None:
        ring = {"symbol": "circle-open", "size": 18, "color": ALERT, "line": {"width": 2}}
        traces.append(trace("best within the budget", [result.best], marker=ring))
    noise = 100 * sum(point.noise.mean for point in points) / len(points)
    baseline = [at for at, point in enumerate(points) if point.label == result.baseline]
    named = dict.fromkeys([*front[:: -(-len(front) // _MOST_LABELS) or 1], *baseline])
    return figure(
        traces,
        xaxis=value_axis(title={"text": f"Jobs slowed against {result.baseline}"}, ticksuffix="%", rangemode="tozero"),
        yaxis=value_axis(title={"text": title}),
        shapes=[
            {"type": "line", "x0": noise, "x1": noise, "yref": "paper", "y0": 0, "y1": 1}
            | {"line": {"color": NEUTRAL, "width": 1, "dash": "dot"}}
        ],
        annotations=[
            _note(
                "other phases alone",
                x=noise,
                y=1,
                yref="paper",
                yanchor="bottom",
                xanchor="center" if noise else "left",
            ),
            *(
                _note(
                    points[at].settings[result.axes[_along(result)].name],
                    x=100 * points[at].slowed.mean,
                    y=scale * getattr(points[at], field).mean,
                    xanchor="left",
                    yanchor="bottom",
                    xshift=5,
                    yshift=3,
                )
                for at in named
            ),
        ],
        legend=_BELOW,
        hovermode="closest",
    )


def curve_figure(result: Sweep, field: str) -> Figure:
    """One of CURVES along the swept setting, with its intervals."""
    axis = result.axes[_along(result)]
    scale, title = _scale(result, field)
    is_numeric = all(map(is_number, axis.values))

    def trace(name: str, positions: list[int], of: str, colour: str, **style: Any) -> dict[str, Any]:
        drawn = list(positions)
        if is_numeric:
            drawn.sort(key=lambda at: float(result.points[at].settings[axis.name]))
        values = [_drawn(result.points[at], of) for at in drawn]
        labels = [result.points[at].settings[axis.name] for at in drawn]
        return {
            "name": plain(name),
            "showlegend": bool(name),
            "x": [float(label) if is_numeric else plain(label) for label in labels],
            "y": [scale * value.mean for value in values],
            "error_y": {
                "array": [scale * (value.high - value.mean) for value in values],
                "arrayminus": [scale * (value.mean - value.low) for value in values],
                "visible": of == field,
                "thickness": 1,
                "width": 3,
            },
            "customdata": drawn,
            "hovertext": [plain(result.points[at].label if of == field else name) for at in drawn],
            "hovertemplate": "%{hovertext}: %{y:.3~r}<extra></extra>",
            "mode": "lines+markers" if of == field else "lines",
            "line": {"color": colour, "width": 1.75, **style},
        }

    series = _series(result)
    traces = [trace(name, at, field, resource_colour(number)) for number, (name, at) in enumerate(series.items())]
    if field in _BESIDE:
        beside, name = _BESIDE[field]
        distinct = {tuple(getattr(result.points[at], beside) for at in each): each for each in series.values()}
        for number, positions in enumerate(distinct.values()):
            traces.append(trace(name, positions, beside, NEUTRAL, dash="dot") | {"showlegend": not number})
    return figure(
        traces,
        xaxis=value_axis(title={"text": plain(axis.name)}, type="linear" if is_numeric else "category"),
        yaxis=value_axis(title={"text": title}, rangemode="nonnegative"),
        legend=_BELOW,
        showlegend=any(each["showlegend"] for each in traces),
        hovermode="closest",
    )


def _drawn(point: Point, field: str) -> Estimate:
    """Where there is a change against the baseline, its interval is shown: seeds differ far more than settings do."""
    level: Estimate = getattr(point, field)
    for objective, own in _FIELD_OF.items():
        if field == own:
            change = point.change(objective)
            return Estimate(level.mean, *(level.mean * (1 + end - change.mean) for end in (change.low, change.high)))
    return level


def _along(result: Sweep) -> int:
    """The axis with the most values runs along a chart. The others make its series."""
    return max(range(len(result.axes)), key=lambda at: len(result.axes[at].values))


def _series(result: Sweep) -> dict[str, list[int]]:
    others = [axis.name for at, axis in enumerate(result.axes) if at != _along(result) and len(axis.values) > 1]
    series: dict[str, list[int]] = {}
    for at, point in enumerate(result.points):
        name = ", ".join(f"{each.removeprefix('packing.')} {point.settings[each]}" for each in others)
        series.setdefault(name, []).append(at)
    return series


def _scale(result: Sweep, field: str) -> tuple[float, str]:
    if field.endswith("_s"):
        seconds, unit = time_unit(max(getattr(point, field).mean for point in result.points))
        return 1 / seconds, f"{CURVES[field]} ({unit})"
    if field in ("utilization", "slowed"):
        return 100, f"{CURVES[field]} (%)"
    return 1, CURVES[field]


def _note(text: str, **place: Any) -> dict[str, Any]:
    return {"text": plain(text), "showarrow": False, "font": {"size": 10}, **place}
