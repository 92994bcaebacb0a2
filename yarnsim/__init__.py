"""yarnsim: Hadoop YARN's fair scheduler, emulated.

    summary = yarnsim.run("workload.yaml", queues="queues.yaml", nodes=600, tradeoff=0.5)
    events = yarnsim.replay("script.jsonl", queues="fair-scheduler.xml", site="yarn-site.xml")
    answer = yarnsim.why("workload.yaml", app="report-7", queues="queues.yaml")
    player = yarnsim.Player(yarnsim.load("script.yaml").scenario)

Bad input raises InputError. Each name is imported on first use.
"""

lazy from yarnsim.analysis.summary import Summary, summarize
lazy from yarnsim.api.questions import check, plan, why
lazy from yarnsim.api.runs import load, replay, run
lazy from yarnsim.api.studies import compare, sweep, tune
lazy from yarnsim.model.errors import InputError
lazy from yarnsim.simulation.observer import Observer
lazy from yarnsim.simulation.player import Player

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
