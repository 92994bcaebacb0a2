"""An app's stages: as a graph, and as bars in time."""

from collections import Counter
from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Any, Final

from yarnsim.analysis.figures.style import ALERT, NEUTRAL, Figure, figure, plain
from yarnsim.analysis.figures.timeline import bars, rows_figure
from yarnsim.analysis.plans import TaskCourse
from yarnsim.analysis.rough import rough_duration
from yarnsim.model.states import StageState

Span = tuple[int, int]

_COLOURS: Final = {"waiting": NEUTRAL, "running": "#f59e2b", "done": "#2fb67c", "cancelled": ALERT}
_MOST_LABELS: Final = 40


def planned_spans(tasks: Sequence[TaskCourse]) -> dict[int, Span]:
    """By a stage's position, from the first start to the last end that a planner gave its tasks."""
    spans: dict[int, Span] = {}
    for task in tasks:
        if task.planned is not None and task.planned.end is not None:
            start, end = spans.get(task.stage, (task.planned.start, task.planned.end))
            spans[task.stage] = min(start, task.planned.start), max(end, task.planned.end)
    return spans


def dag_figure(stages: Sequence[StageState], planned: Mapping[int, Span]) -> Figure:
    """From left to right."""
    places = _places(stages)
    ends = [(places[before], places[position], (None, None)) for position, s in enumerate(stages) for before in s.after]
    edges = {
        "x": [x for edge in ends for x, _ in edge],
        "y": [y for edge in ends for _, y in edge],
        "mode": "lines",
        "line": {"color": "rgba(138, 147, 166, 0.45)", "width": 1},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    is_small = len(stages) <= _MOST_LABELS

    def nodes(state: str) -> dict[str, Any]:
        members = [position for position, stage in enumerate(stages) if _state(stage) == state]
        return {
            "name": state,
            "x": [places[position][0] for position in members],
            "y": [places[position][1] for position in members],
            "text": [plain(stages[position].name) for position in members],
            "hovertext": [_hint(stages[position], planned.get(position)) for position in members],
            "hovertemplate": "%{hovertext}<extra></extra>",
            "mode": "markers+text" if is_small else "markers",
            "textposition": "top center",
            "marker": {"color": _COLOURS[state], "size": 16 if is_small else 7},
            "cliponaxis": False,
        }

    widest = max(Counter(x for x, _ in places).values())
    return figure(
        [edges, *map(nodes, _COLOURS)],
        xaxis={"visible": False, "range": [-0.5, max(x for x, _ in places) + 0.5]},
        yaxis={"visible": False, "range": [1, 0]},
        height=min(110 + 44 * widest, 640),
        hovermode="closest",
    )


def schedule_figure(stages: Sequence[StageState], planned: Mapping[int, Span], now: int) -> Figure:
    """A row for each stage that has run or is planned, in the order of their starts."""
    actual = {
        position: (stage.started, now if stage.ended is None else stage.ended)
        for position, stage in enumerate(stages)
        if stage.started is not None
    }
    rows = sorted(actual | dict(planned), key=lambda position: planned.get(position) or actual[position])

    def trace(name: str, spans: Mapping[int, Span], colour: str) -> dict[str, Any]:
        drawn = {row: position for row, position in enumerate(rows) if position in spans}
        starts, ends = ([spans[position][side] for position in drawn.values()] for side in (0, 1))
        hints = [_hint(stages[position], planned.get(position)) for position in drawn.values()]
        return bars(name, starts, ends, colour, hints) | {"y": list(drawn)}

    traces = [trace("actual", actual, "#4c8dff")]
    if planned:
        traces = [trace("planned", planned, "rgba(138, 147, 166, 0.45)") | {"width": 0.85}, traces[0] | {"width": 0.4}]
    drawing = rows_figure([stages[position].name for position in rows], now, *traces)
    drawing["layout"]["showlegend"] = bool(planned)
    return drawing


def _places(stages: Sequence[StageState]) -> list[tuple[int, float]]:
    """A stage's column is its longest chain of predecessors. In its column it stands level with them, if it can."""
    depths: dict[int, int] = {}
    columns: dict[int, list[int]] = {}
    for position in TopologicalSorter({position: stage.after for position, stage in enumerate(stages)}).static_order():
        depths[position] = 1 + max((depths[before] for before in stages[position].after), default=-1)
        columns.setdefault(depths[position], []).append(position)
    heights: dict[int, float] = {}
    for depth in sorted(columns):
        levels = {
            at: sum(heights[p] for p in stages[at].after) / max(len(stages[at].after), 1) for at in columns[depth]
        }
        for rank, position in enumerate(sorted(levels, key=lambda at: (levels[at], at))):
            heights[position] = (rank + 0.5) / len(levels)
    return [(depths[position], heights[position]) for position in range(len(stages))]


def _state(stage: StageState) -> str:
    if stage.cancelled and not stage.running:
        return "cancelled"
    return "done" if stage.ended is not None else "waiting" if stage.started is None else "running"


def _hint(stage: StageState, plan: Span | None) -> str:
    def span(start: int, end: int | None) -> str:
        return f"from {rough_duration(start / 1000)}" + ("" if end is None else f" to {rough_duration(end / 1000)}")

    lines = [f"{plain(stage.name)}: {stage.done:,} of {stage.count:,} done"]
    if plan is not None:
        lines.append(f"planned {span(*plan)}")
    if stage.started is not None:
        lines.append(f"ran {span(stage.started, stage.ended)}")
    return "<br>".join(lines)
