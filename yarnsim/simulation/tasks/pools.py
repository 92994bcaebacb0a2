"""Keeps an app's requests in step with its waiting tasks."""

from typing import Final, final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.model.states import Blocked
from yarnsim.scheduler.entities import App, Container, Node
from yarnsim.scheduler.state import Scheduler
from yarnsim.simulation.journal import Journal
from yarnsim.simulation.ledger import Ledger
from yarnsim.simulation.master import ResourceManager
from yarnsim.simulation.stages import StageRun
from yarnsim.simulation.tasks.hosting import Hosting
from yarnsim.simulation.tasks.pool import Pool, PoolKey
from yarnsim.simulation.tasks.power import describe_power
from yarnsim.simulation.tasks.task import Task

# Within a priority the lower lane is tried first. A pool that takes few nodes must come before one that takes any.
_CHOOSY_LANES: Final = -(1 << 40)


@final
class Pools:
    def __init__(
        self,
        manager: ResourceManager,
        app: App,
        scheduler: Scheduler,
        hosting: Hosting,
        journal: Journal,
        ledger: Ledger,
    ) -> None:
        self._manager = manager
        self._app = app
        self._scheduler = scheduler
        self._hosting = hosting
        self._journal = journal
        self._ledger = ledger
        self._by_key: dict[PoolKey, Pool] = {}
        self._by_lane: dict[int, Pool] = {}
        self._lasting: dict[StageRun, list[Pool]] = {}
        self._made: i64 = 0
        self._stale: dict[Pool, None] = {}

    def add(self, task: Task, only: Node | None) -> None:
        """Puts the task in the pool that suits it, unless it is there already."""
        key: PoolKey = (task.stage, task.priority, only, task.failed_on if only is None else ())
        pool = self._by_key.get(key)
        if pool is None:
            self._made += 1
            lane = self._made + (_CHOOSY_LANES if only is not None or task.failed_on else 0)
            pool = self._by_key[key] = self._by_lane[lane] = Pool(self._scheduler, self._hosting, key, lane)
            if lane > 0:
                self._lasting.setdefault(task.stage, []).append(pool)
        if task.lane == pool.lane:
            return
        if pool.count == 0:
            pool.review()
            if pool.is_blocked:
                self._announce(pool)
        self.remove(task)
        pool.add(task)
        self._stale[pool] = None

    def remove(self, task: Task) -> None:
        if task.lane != 0:
            pool = self._by_lane[task.lane]
            pool.remove(task)
            self._stale[pool] = None

    def take(self, container: Container) -> Task | None:
        """None for a container that a script asked for."""
        pool = container.request.owner
        if not isinstance(pool, Pool) or pool.count == 0:
            return None
        task = pool.take(container.node, container.request)
        self._retire_if_spent(pool)
        return task

    def close(self, stage: StageRun) -> None:
        for pool in self._lasting.pop(stage, []):
            self._stale[pool] = None

    def nodes_changed(self) -> list[Task]:
        """Returns the tasks that are tied to a node that can no longer host them."""
        stranded: list[Task] = []
        for pool in self._by_lane.values():
            if pool.count == 0:
                continue
            was_blocked = pool.is_blocked
            pool.review()
            if pool.is_blocked != was_blocked:
                self._stale[pool] = None
                self._announce(pool)
            if pool.only is not None and not self._hosting.can_host(pool.stage, pool.only):
                stranded += pool.tasks()
        return stranded

    def restate(self) -> None:
        """Makes the asks that the changes since the last call need."""
        stale, self._stale = self._stale, {}
        for pool in stale:
            request = pool.request
            if pool.count > 0 and not pool.is_blocked:
                self._ask(pool)
            elif request is not None:
                self._manager.withdraw(self._app, request)
            self._retire_if_spent(pool)

    def restate_expectations(self) -> None:
        for pool in self._by_lane.values():
            if pool.request is not None:
                pool.request.expected_duration = self._expected_duration(pool)

    def forget_requests(self) -> None:
        for pool in self._by_lane.values():
            if pool.request is not None:
                pool.request.owner = pool.request.filter = None

    def obstacle(self) -> Blocked | None:
        for pool in self._by_lane.values():
            if pool.is_blocked and pool.count > 0:
                return Blocked(rule="no_host", owner=pool.stage.label())
        return None

    def _ask(self, pool: Pool) -> None:
        if pool.request is not None:
            pool.request.rows.clear()
        request = self._manager.ask(
            self._app, pool.key[1], pool.lane, pool.stage.amounts, pool.count, pool.wanted, True
        )
        if request is not None:
            pool.request = request
            request.owner = request.filter = pool
            request.expected_duration = self._expected_duration(pool)
            describe_power(self._scheduler, self._app, request, pool.stage.spec)

    def _expected_duration(self, pool: Pool) -> i64:
        stage, name = pool.stage, pool.stage.spec.profile
        if stage.unfinished_predecessors > 0:
            return UNLIMITED
        profile = None if name is None else self._ledger.profile(name, None if pool.only is None else pool.only.name)
        return stage.longest if profile is None else round(profile.mean())

    def _retire_if_spent(self, pool: Pool) -> None:
        """As in Hadoop, a stage's usual request keeps its reservations and its locality level while it is empty."""
        if pool.count > 0 or (pool.lane > 0 and pool.stage.unfinished > 0):
            return
        if self._by_lane.pop(pool.lane, None) is not None:
            del self._by_key[pool.key]
            pool.request = None
            self._app.request_by_key.pop((pool.key[1], pool.lane), None)

    def _announce(self, pool: Pool) -> None:
        fields = {"app": self._app.name, "stage": pool.stage.label()}
        if pool.is_blocked:
            self._journal.note("blocked", {**fields, "reason": "no node could host its tasks"})
        else:
            self._journal.note("unblocked", fields)
