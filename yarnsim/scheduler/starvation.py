"""Finding the apps that have been below their share for too long.

Hadoop's timestamps move only while it looks, so a timeout can already be over when starvation begins.
"""

from typing import final

from librt.vecs import append, vec
from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.amounts import MEMORY, VCORES, Amounts, add, clear, copy, deduct, filled, is_zero, kinds
from yarnsim.scheduler.arithmetic import divide, f32, java_order
from yarnsim.scheduler.contender import Contender
from yarnsim.scheduler.entities import App
from yarnsim.scheduler.masks import refresh_app
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.state import Scheduler
from yarnsim.scheduler.tree_set import tree_order


def utilization(scheduler: Scheduler) -> float:
    """NaN for an empty cluster, which is above no threshold."""
    used, total = scheduler.root.usage, scheduler.capacity
    memory = f32(divide(f32(float(used[MEMORY])), f32(float(total[MEMORY]))))
    vcores = f32(divide(f32(float(used[VCORES])), f32(float(total[VCORES]))))
    return memory if memory > vcores or memory != memory else vcores


def fair_share_due(app: App, due: Amounts) -> None:
    """Writes the usage below which the app counts as starved."""
    for kind in range(kinds(due)):
        due[kind] = min(i64(float(app.fair_share[kind]) * app.leaf.fair_share_threshold), app.demand[kind])


def min_share_lack(leaf: Queue, lack: Amounts) -> None:
    for kind in range(kinds(lack)):
        lack[kind] = min(leaf.min_share[kind], leaf.demand[kind])
    deduct(lack, leaf.usage, 1)


@final
class StarvationWatch:
    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.next_review: i64 = UNLIMITED  # until then a review finds nothing new, unless the state changes
        self._starved: list[App] = []
        self._content_apps: list[App] = []  # those whose timestamps the last review moved
        self._content_leaves: list[Queue] = []
        self._leaves: list[Queue] = []
        self._tree_revision: i64 = -1
        self._gap = filled(len(scheduler.capacity), 0)

    def review(self) -> list[App]:
        """The starved apps, by queue name and then as they were found."""
        scheduler = self.scheduler
        self.next_review = UNLIMITED
        self._starved = []
        self._content_apps.clear()
        self._content_leaves.clear()
        if utilization(scheduler) > scheduler.tuning.utilization_threshold:
            for leaf in self._leaves_by_name():
                self._review_leaf(leaf)
        if self._starved:
            self.next_review = scheduler.now  # they pause now, which brings others forward
        return self._starved

    def repeat(self, time: i64) -> None:
        """Stands in for a review at `time` that was skipped because it would have found the same."""
        for app in self._content_apps:
            app.last_at_fair_share = time
        for leaf in self._content_leaves:
            leaf.last_at_min_share = time

    def _leaves_by_name(self) -> list[Queue]:
        scheduler = self.scheduler
        if self._tree_revision != scheduler.tree_revision:
            self._tree_revision = scheduler.tree_revision
            queues = [scheduler.queues[name] for name in sorted(scheduler.queues, key=java_order)]
            self._leaves = [queue for queue in queues if queue.is_leaf]
        return self._leaves

    def _review_leaf(self, leaf: Queue) -> None:
        apps = self._in_policy_order(leaf)
        gap = self._min_share_gap(leaf)
        for app in apps:
            assert isinstance(app, App)
            if self._is_listed(app):
                if not self._is_starved_of_fair_share(app):
                    break  # Hadoop looks no further
                self._starved.append(app)
                deduct(gap, app.fair_starvation, 1)
        leaf.has_spread_gap = leaf.has_spread_gap or not is_zero(gap)
        if not leaf.has_spread_gap:
            return
        for app in apps:
            assert isinstance(app, App)
            if (app.lacks_min_share or not is_zero(gap)) and self._is_listed(app):
                self._spread_gap(app, gap)

    def _in_policy_order(self, leaf: Queue) -> vec[Contender]:
        lineup = leaf.lineup
        if lineup.is_total:
            return lineup.ordered()
        lineup.settle()
        listed = vec[Contender]()
        for app in lineup.everyone:
            assert isinstance(app, App)
            if self._is_listed(app):
                listed = append(listed, app)
        return tree_order(listed)

    def _is_listed(self, app: App) -> bool:
        if self.scheduler.now < app.next_starvation_check:
            self.next_review = min(self.next_review, app.next_starvation_check)
            return False
        return app.competes()

    def _is_starved_of_fair_share(self, app: App) -> bool:
        leaf, lack = app.leaf, app.fair_starvation
        policy = leaf.lineup.policy
        fair_share_due(app, lack)
        if policy.level(app.usage) >= policy.level(lack):
            app.last_at_fair_share = self.scheduler.now
            self._content_apps.append(app)
        elif self._has_run_out(app.last_at_fair_share, leaf.fair_share_timeout):
            deduct(lack, app.usage, 1)
            return not is_zero(lack)
        clear(lack)
        return False

    def _min_share_gap(self, leaf: Queue) -> Amounts:
        gap = self._gap
        min_share_lack(leaf, gap)
        if is_zero(gap):
            leaf.last_at_min_share = self.scheduler.now
            self._content_leaves.append(leaf)
        elif not self._has_run_out(leaf.last_at_min_share, leaf.min_share_timeout):
            clear(gap)
        return gap

    def _has_run_out(self, since: i64, timeout: i64) -> bool:
        if self.scheduler.now - since >= timeout:
            return True
        self.next_review = min(self.next_review, since + timeout)
        return False

    def _spread_gap(self, app: App, gap: Amounts) -> None:
        lack = app.min_starvation
        if is_zero(gap):
            clear(lack)
        else:
            copy(lack, app.demand)
            add(lack, app.usage, -1)
            deduct(lack, app.fair_starvation, 1)
            if app.leaf.lineup.policy.exceeds(lack, gap):
                deduct(lack, gap, 1)  # Hadoop gives the app its excess over the gap, not the gap
                clear(gap)
            else:
                deduct(gap, lack, 1)
            if app not in self._starved:
                self._starved.append(app)
        app.lacks_min_share = not is_zero(lack)
        refresh_app(self.scheduler, app)
