"""Whatever the tradeoff, the books balance and no limit is passed."""

import pytest

from random_world import FAMILIES
from support.audit import Auditor, listed
from support.random_runs import random_scenario, with_random_packing, with_windows_and_hdrf
from yarnsim.model.steps import Ask


def within_limits(scheduler):
    for node in scheduler.nodes.values():
        assert min(listed(node.free)) >= 0, node.name
    for queue in scheduler.queues.values():
        assert all(used <= most for used, most in zip(listed(queue.usage), listed(queue.max_share), strict=True))
        assert queue.runnable_apps <= max(queue.max_apps, 0), queue.name
    for user in scheduler.users.values():
        assert user.runnable_apps <= max(user.max_apps, 0), user.name


@pytest.mark.parametrize("tradeoff", [1, 0.5, 0])
@pytest.mark.parametrize("family", FAMILIES)
def test_the_books_balance_and_limits_hold(family, tradeoff):
    heartbeats = 0
    for seed in range(600, 603):
        scenario = with_random_packing(random_scenario(family, seed), tradeoff, seed)
        if seed % 3 == 0:
            scenario = with_windows_and_hdrf(scenario, seed)
        # Hadoop itself passes a limit that is lowered in mid-run, and a maximum if an ask changes its size.
        keeps_limits = family not in ("churn", "everything") and not any(isinstance(s, Ask) for s in scenario.steps)
        heartbeats += Auditor(scenario, *[within_limits] * keeps_limits).heartbeats
    assert heartbeats > 50
