"""Shares and utilization over time."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any, Final

from yarnsim.analysis.figures.colours import queue_colours, resource_colour
from yarnsim.analysis.figures.style import ALERT, NEUTRAL, Figure, clock, figure, plain, time_axis, value_axis
from yarnsim.analysis.samples import MEASURES, Measure, Sample
from yarnsim.analysis.snapshot import Mark
from yarnsim.model.queues import ROOT
from yarnsim.model.values import MEMORY

_MOST_LEAVES: Final = 12  # with more below a queue, its children are drawn instead
_MOST_BANDS: Final = 30
_MOST_MARKS: Final = 40
_DASHES: Final = {"used": "solid", "demand": "dot", "fair_share": "dash"}


def shares_figure(
    samples: Sequence[Sample],
    marks: Sequence[Mark] = (),
    queue: str = ROOT,
    resource: str = MEMORY,
    measure: Measure = "used",
    colours: Mapping[str, str] | None = None,
) -> Figure:
    """The queues below `queue`, stacked, as parts of the cluster. A leaf shows its use, demand and fair share."""
    colours = colours or queue_colours(samples[-1].queues if samples else ())
    table = _Table(samples)
    bands = sorted(_queues_below(queue, colours), key=_as_people_count)
    traces = [
        table.line(name.removeprefix(f"{queue}."), colours[name], table.percents([name], measure, resource))
        for name in bands[:_MOST_BANDS]
    ]
    if rest := bands[_MOST_BANDS:]:
        traces.append(table.line(f"{len(rest)} others", NEUTRAL, table.percents(rest, measure, resource)))
    for trace in traces:
        trace |= {"stackgroup": "queues", "fillcolor": _translucent(trace["line"]["color"])}
        trace["line"]["width"] = 0  # or an empty band would outline the one below it
    if not bands:
        for each in MEASURES:
            percents = table.percents([queue], each, resource)
            traces.append(table.line(each.replace("_", " "), colours.get(queue, NEUTRAL), percents))
            traces[-1]["line"]["dash"] = _DASHES[each]
    # A leaf's demand can be many times the cluster, and would flatten the other two lines.
    return _over_time(traces, samples, marks, rangemode="tozero", autorangeoptions={} if bands else {"clipmax": 104})


def utilization_figure(samples: Sequence[Sample], marks: Sequence[Mark] = ()) -> Figure:
    table = _Table(samples)
    traces = [
        table.line(kind, resource_colour(position), table.percents([ROOT], "used", kind))
        for position, kind in enumerate(samples[-1].capacity if samples else ())
    ]
    return _over_time(traces, samples, marks, range=[0, 104])


class _Table:
    """Samples as columns."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self._times = [clock(sample.t) for sample in samples]
        # The queues and the cluster seldom change, so positions are looked up once for each stretch without a change.
        self._stretches = [list(same) for _, same in groupby(samples, lambda each: (each.queues, each.capacity))]
        layouts = {id(first.queues): first.queues for first, *_ in self._stretches}
        self._positions = {key: {name: i for i, name in enumerate(names)} for key, names in layouts.items()}

    def percents(self, queues: Sequence[str], measure: Measure, resource: str) -> list[float]:
        column, percents = MEASURES.index(measure), []
        for stretch in self._stretches:
            capacity, positions = stretch[0].capacity, self._positions[id(stretch[0].queues)]
            rows = [positions[name] for name in queues if name in positions]
            if not (rows and capacity.get(resource)):
                percents += [0.0] * len(stretch)
                continue
            kind, scale = list(capacity).index(resource), 100 / capacity[resource]
            amounts = ([sample.amount(row, column, kind) for sample in stretch] for row in rows)
            percents += [round(scale * total, 2) for total in map(sum, zip(*amounts, strict=True))]
        return percents

    def line(self, name: str, colour: str, percents: list[float]) -> dict[str, Any]:
        return {
            "name": plain(name),
            "x": self._times,
            "y": percents,
            "mode": "lines" if len(percents) > 1 else "lines+markers",
            "line": {"color": colour, "width": 1.75},
            "hovertemplate": "%{y:.1f}%",
        }


def _queues_below(queue: str, names: Iterable[str]) -> list[str]:
    below = [name for name in names if name.startswith(f"{queue}.")]
    parents = {name.rpartition(".")[0] for name in below}
    leaves = [name for name in below if name not in parents]
    return leaves if len(leaves) <= _MOST_LEAVES else [name for name in below if name.rpartition(".")[0] == queue]


def _as_people_count(name: str) -> str:
    """So that team2 comes before team10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name)


def _translucent(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red}, {green}, {blue}, 0.85)"


def _over_time(traces: list[dict[str, Any]], samples: Sequence[Sample], marks: Sequence[Mark], **y: Any) -> Figure:
    kills = [(now.t, now.preempted - before.preempted) for before, now in pairwise(samples)]
    kills = [(t, count) for t, count in kills if count]
    preemptions = {
        "name": "preemptions",
        "x": [clock(t) for t, _ in kills],
        "y": [0] * len(kills),
        "text": [str(count) for _, count in kills],
        "mode": "markers",
        "marker": {"symbol": "triangle-up", "color": ALERT, "size": 9},
        "cliponaxis": False,
        "hovertemplate": "%{text}",
    }
    shown = [(clock(mark.t), mark) for mark in marks[-_MOST_MARKS:]]
    rule = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "line": {"color": NEUTRAL, "width": 1, "dash": "dot"}}
    label = {"yref": "paper", "y": 1, "yanchor": "bottom", "showarrow": False, "font": {"size": 10}}
    return figure(
        [*traces, preemptions],
        xaxis=time_axis(samples[-1].t if samples else 0),
        yaxis=value_axis(ticksuffix="%", fixedrange=True, **y),
        hovermode="x unified",
        showlegend=True,
        shapes=[rule | {"x0": x, "x1": x} for x, _ in shown],
        annotations=[label | {"x": x, "text": plain(m.label), "hovertext": plain(m.description)} for x, m in shown],
    )
