"""How a search went."""

from itertools import accumulate
from typing import Any

from yarnsim.analysis.figures.colours import resource_colour
from yarnsim.analysis.figures.style import NEUTRAL, Figure, figure, plain, value_axis
from yarnsim.analysis.tuning.tune import Tuning


def trials_figure(result: Tuning) -> Figure:
    """Each change that was tried, in order, by how far it is from the goals."""
    misses = [trial.miss for trial in result.trials]
    traces: list[dict[str, Any]] = [
        {
            "name": "closest so far",
            "y": list(accumulate(misses, min)),
            "mode": "lines",
            "line": {"color": NEUTRAL, "width": 1, "shape": "hv"},
            "hoverinfo": "skip",
        }
    ]
    for name, colour, works in (("misses a goal", NEUTRAL, False), ("meets the goals", resource_colour(1), True)):
        trials = {number: trial for number, trial in enumerate(result.trials) if (not trial.miss) == works}
        hints = ([plain(f"{key} {value}") for key, value in trial.settings.items()] for trial in trials.values())
        traces.append(
            {
                "name": name,
                "x": list(trials),
                "y": [trial.miss for trial in trials.values()],
                "hovertext": ["<br>".join(lines) or "no change" for lines in hints],
                "hovertemplate": "%{hovertext}<extra></extra>",
                "mode": "markers",
                "marker": {"color": colour, "size": 7},
                "cliponaxis": False,
            }
        )
    return figure(
        traces,
        xaxis=value_axis(title={"text": "Trial"}),
        yaxis=value_axis(title={"text": "Distance from the goals"}, rangemode="tozero"),
        margin={"l": 44, "r": 12, "t": 28, "b": 28},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        hovermode="closest",
    )
