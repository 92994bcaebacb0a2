"""yarnsim: Hadoop YARN's fair scheduler, emulated.

    summary = yarnsim.run("workload.yaml", queues="queues.yaml", nodes=600, tradeoff=0.5)
    events = yarnsim.replay("script.jsonl", queues="fair-scheduler.xml", site="yarn-site.xml")
    player = yarnsim.Player(yarnsim.load("script.yaml").scenario)

Bad input raises InputError. Each name is imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from yarnsim.analysis.summary import Summary, summarize
    from yarnsim.api import load, replay, run
    from yarnsim.model.errors import InputError
    from yarnsim.simulation.observer import Observer
    from yarnsim.simulation.player import Player

__all__ = ["InputError", "Observer", "Player", "Summary", "load", "replay", "run", "summarize"]

_MODULES = {
    "InputError": "model.errors",
    "Observer": "simulation.observer",
    "Player": "simulation.player",
    "Summary": "analysis.summary",
    "load": "api",
    "replay": "api",
    "run": "api",
    "summarize": "analysis.summary",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
