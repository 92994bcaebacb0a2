"""yarnsim: Hadoop YARN's fair scheduler, emulated.

    summary = yarnsim.run("workload.yaml", queues="queues.yaml", nodes=600, tradeoff=0.5)
    events = yarnsim.replay("script.jsonl", queues="fair-scheduler.xml", site="yarn-site.xml")
    answer = yarnsim.why("workload.yaml", app="report-7", queues="queues.yaml")
    player = yarnsim.Player(yarnsim.load("script.yaml").scenario)

Bad input raises InputError. Each name is imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from yarnsim.analysis.summary import Summary, summarize
    from yarnsim.api.questions import check, plan, why
    from yarnsim.api.runs import load, replay, run
    from yarnsim.api.studies import compare, sweep, tune
    from yarnsim.model.errors import InputError
    from yarnsim.simulation.observer import Observer
    from yarnsim.simulation.player import Player

__all__ = [
    "InputError",
    "Observer",
    "Player",
    "Summary",
    "check",
    "compare",
    "load",
    "plan",
    "replay",
    "run",
    "summarize",
    "sweep",
    "tune",
    "why",
]

_MODULES = {
    "InputError": "model.errors",
    "Observer": "simulation.observer",
    "Player": "simulation.player",
    **dict.fromkeys(("Summary", "summarize"), "analysis.summary"),
    **dict.fromkeys(("load", "replay", "run"), "api.runs"),
    **dict.fromkeys(("check", "plan", "why"), "api.questions"),
    **dict.fromkeys(("compare", "sweep", "tune"), "api.studies"),
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
