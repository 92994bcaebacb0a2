"""Running until nothing more can happen."""

from mypy_extensions import i64

from yarnsim.model.limits import MAX_TIME, UNLIMITED
from yarnsim.simulation.clock import has_no_app_to_wait_for, run
from yarnsim.simulation.simulation import Simulation


def run_out(simulation: Simulation, until: i64) -> bool:
    """Runs until no app is left, those that are left are stuck, or the time is `until`. Returns whether it is over."""
    scheduler, apps = simulation.scheduler, simulation.apps
    while not has_no_app_to_wait_for(simulation):
        awaited = max(simulation.journal.last_event, simulation.wheel.last_end, apps.alarms.last)
        give_up_at = min(awaited + _patience(simulation), MAX_TIME)
        if scheduler.now >= give_up_at:
            break
        if scheduler.now >= until:
            return False
        run(simulation, min(give_up_at, until), True)
    return apps.live_count > 0 or _let_nodes_leave(simulation, until)


def _let_nodes_leave(simulation: Simulation, until: i64) -> bool:
    """With the last app gone, the nodes that were draining are empty, but may still have data to save."""
    elasticity, scheduler = simulation.elasticity, simulation.scheduler
    elasticity.settle(simulation)
    while scheduler.now < elasticity.saves_until:
        if scheduler.now >= until:
            return False
        run(simulation, min(elasticity.saves_until, until), False)
    return True


def _patience(simulation: Simulation) -> i64:
    """The longest that the scheduler can go without an event and still have one coming."""
    scheduler, tuning = simulation.scheduler, simulation.scheduler.tuning
    rounds = 4 + (2 * len(scheduler.nodes) if tuning.delays else 0)
    patience = rounds * simulation.period + 2 * simulation.update_interval
    if tuning.preempts:
        timeouts = [0]
        for queue in scheduler.queues.values():
            timeouts += [each for each in (queue.min_share_timeout, queue.fair_share_timeout) if each < UNLIMITED]
        # Starved apps of one queue come up one per update.
        patience += max(timeouts) + 2 * tuning.starvation_pause + simulation.submitted * simulation.update_interval
    return min(patience, MAX_TIME)
