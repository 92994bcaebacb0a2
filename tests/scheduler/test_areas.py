"""The areas that means are worked out from agree with the events."""

from collections import Counter

import pytest

from support.random_runs import Recording, random_scenario
from yarnsim.simulation import inspection


def areas_by_events(events, end):
    """Memory x milliseconds, by app and by leaf."""
    by_app, by_leaf, leaves, running, then = Counter(), Counter(), {}, {}, 0
    for event in [*events, {"t": end, "event": "end"}]:
        for app, memory in running.values():
            by_app[app] += memory * (event["t"] - then)
            by_leaf[leaves[app]] += memory * (event["t"] - then)
        kind, then = event["event"], event["t"]
        if kind in ("accepted", "moved"):
            leaves[event["app"]] = event["queue"]
        elif kind == "granted":
            running[event["container"]] = event["container"].rpartition("/")[0], event["resources"]["memory"]
        elif kind in ("completed", "preempted", "lost"):
            running.pop(event["container"], None)
        elif kind in ("finished", "failed", "restarted"):
            running = {name: held for name, held in running.items() if held[0] != event["app"]}
    return +by_app, +by_leaf


@pytest.mark.parametrize("family", ["preemption", "churn"])
def test_areas_follow_containers_through_moves_and_restarts(family):
    kinds = set()
    for seed in range(500, 512):
        recording = Recording(random_scenario(family, seed))
        recording.player.play()
        simulation = recording.player.simulation
        by_app, by_leaf = areas_by_events(recording.events, simulation.now)
        assert +Counter({app.name: app.used_area["memory"] for app in inspection.app_states(simulation)}) == by_app
        leaves = {
            queue.name: queue.used_area["memory"] for queue in inspection.queue_states(simulation) if queue.is_leaf
        }
        assert leaves == {name: by_leaf[name] for name in leaves}, seed
        kinds |= {event["event"] for event in recording.events}
    assert "restarted" in kinds
    assert family != "churn" or "moved" in kinds
