"""Hadoop's update thread: demands, then fair shares, then starvation and its victims."""

from typing import final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.cluster import absorb_resize
from yarnsim.scheduler.demand import update_demands
from yarnsim.scheduler.entities import Container, grant_order
from yarnsim.scheduler.preemption import choose_victims
from yarnsim.scheduler.shares import update_fair_shares
from yarnsim.scheduler.starvation import StarvationWatch
from yarnsim.scheduler.state import Scheduler


@final
class Updater:
    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self._watch = StarvationWatch(scheduler)
        self._changes_seen: i64 = -1
        self._last_skipped: i64 = -1

    def needed_from(self) -> i64:
        """The time from which an update would change anything, if nothing else happens meanwhile."""
        scheduler = self.scheduler
        if (
            scheduler.apps_with_stale_demand is not None
            or scheduler.queues_with_stale_demand is not None
            or scheduler.root.stale_shares_below
        ):
            return 0
        if not (scheduler.tuning.preempts or scheduler.windows):
            return UNLIMITED
        return self._watch.next_review if scheduler.changes == self._changes_seen else i64(0)

    def skip(self, time: i64) -> None:
        """Notes that the updates up to `time` were not needed."""
        self._last_skipped = time

    def update(self) -> list[Container] | None:
        """Returns the containers to warn, oldest first, if any app is starved."""
        scheduler = self.scheduler
        absorb_resize(scheduler)
        update_demands(scheduler)
        update_fair_shares(scheduler)
        self._changes_seen = scheduler.changes
        if not scheduler.tuning.preempts:
            return None
        if self._last_skipped >= 0:
            self._watch.repeat(self._last_skipped)
            self._last_skipped = -1
        starved = self._watch.review()
        return sorted(choose_victims(scheduler, starved), key=grant_order) if starved else None
