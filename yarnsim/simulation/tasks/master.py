"""The master that follows each task: where it may run, how each run goes, and how it ends."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import final

from mypy_extensions import i64

from yarnsim.model.limits import MAX_TIME, UNLIMITED
from yarnsim.model.states import Blocked, Event
from yarnsim.scheduler.amounts import Amounts
from yarnsim.scheduler.entities import App, Container, Node
from yarnsim.scheduler.requests import Request
from yarnsim.simulation.job import NEVER, Job
from yarnsim.simulation.journal import Journal, container_name
from yarnsim.simulation.ledger import Ledger
from yarnsim.simulation.master import ResourceManager
from yarnsim.simulation.stages import DagMaster, StageRun, time_on
from yarnsim.simulation.store import Store
from yarnsim.simulation.tasks.guide import Guide
from yarnsim.simulation.tasks.hosting import Hosting
from yarnsim.simulation.tasks.pools import Pools
from yarnsim.simulation.tasks.task import ENDED, HELD, RUNNING, WAITING, Task


@final
class TaskMaster(DagMaster):
    """Whatever it is told, it lets its guides react, and only then restates its asks."""

    def __init__(
        self, manager: ResourceManager, app: App, job: Job, journal: Journal, store: Store, ledger: Ledger
    ) -> None:
        super().__init__(manager, app, journal.scheduler, job.step.stages or ())
        self.job = job
        self.journal = journal
        self.store = store
        self.ledger = ledger
        self.guides: list[Guide] = []
        self.hosting = Hosting(journal.scheduler, app, self.guides, job.step.wait_for_nodes)
        self.pools = Pools(manager, app, journal.scheduler, self.hosting, journal, ledger)
        self._tasks: dict[StageRun, list[Task]] = {}
        self._is_open = [False] * len(self.stages)
        self._running: dict[int, Task] = {}  # by the serial of the container
        self._to_do: deque[Callable[[], None]] = deque()
        self._has_begun = False
        self._is_granting = False
        ledger.is_used = True

    # For guides

    def tasks_of(self, stage: StageRun) -> list[Task]:
        tasks = self._tasks.get(stage)
        if tasks is None:
            tasks = self._tasks[stage] = [Task(stage, index) for index in range(stage.count)]
        return tasks

    def size_of(self, stage: StageRun) -> Amounts:
        return self.hosting.size_of(stage)

    def may_run_on(self, task: Task, node: Node) -> bool:
        hosting = self.hosting
        return hosting.can_host(task.stage, node) and node.name not in hosting.avoided(task.stage, task.failed_on)

    def open_early(self, stage: StageRun) -> None:
        """Lets its tasks be offered now. Those that get containers hold them, and begin when the stage opens."""
        self._is_open[stage.position] = True
        for task in self.tasks_of(stage):
            self.offer(task)

    def offer(self, task: Task) -> None:
        """Asks for a container for the task, or restates where. Nothing happens if it runs or its stage is shut."""
        if self._is_granting:
            self.soon(partial(self.offer, task))
            return
        if task.state >= RUNNING or not self._is_open[task.stage.position]:
            return
        if task.pin is not None and not self.hosting.can_host(task.stage, task.pin):
            task.pin = None
        for guide in reversed(self.guides):
            if guide.holds(task):
                task.state = HELD
                self.pools.remove(task)
                return
        only = task.pin
        if only is None and task.planned is not None and self.may_run_on(task, task.planned):
            only = task.planned
        task.state = WAITING
        self.pools.add(task, only)

    def interrupt(self, task: Task) -> None:
        """Gives up the task's container, and offers it again."""
        self._give_up(task)
        self.offer(task)

    def end(self, task: Task, outcome: str) -> None:
        if task.state == ENDED:
            return
        self._give_up(task)
        self.pools.remove(task)
        self._conclude(task, outcome)
        self.count_off(task.stage)
        for guide in self.guides:
            guide.task_ended(task)
        if task.stage.unfinished == 0:
            self.pools.close(task.stage)
            self.close(task.stage)

    def cancel_successors(self, stage: StageRun) -> None:
        """All stages that wait for this one, however indirectly."""
        doomed, seen = [stage], {stage}
        for each in doomed:
            for successor in each.successors:
                if successor not in seen and successor.ended == NEVER:
                    seen.add(successor)
                    doomed.append(successor)
        for each in doomed:
            each.has_released_successors = True
        for each in doomed[1:]:
            for task in self.tasks_of(each):
                self.end(task, "cancelled")
            self.close(each)

    def abort(self, task: Task, reason: str) -> None:
        """The task has failed, and the app fails with it."""
        self._conclude(task, "failed")
        self.count_off(task.stage)
        self.manager.fail(self.app, reason)

    def soon(self, action: Callable[[], None]) -> None:
        """Does it before the asks are next restated, once all guides have been told of what is under way."""
        if self._is_granting and not self._to_do:
            self.manager.wake_at(self.app, self.scheduler.now, self._settle)
        self._to_do.append(action)

    def wake_at(self, time: i64, action: Callable[[], None]) -> None:
        self.manager.wake_at(self.app, time, partial(self._wake, action))

    def note(self, kind: str, fields: Event) -> None:
        self.journal.note(kind, {"app": self.app.name, **fields})

    # What it is told

    def begin(self) -> None:
        self._has_begun = True
        self.hosting.nodes_changed()
        for guide in self.guides:
            guide.begin()
        super().begin()
        self._settle()

    def open(self, run: StageRun) -> None:
        self._is_open[run.position] = True
        for task in self.tasks_of(run):
            container = task.live_container()
            if container is not None:
                self.manager.end_at(container, self.scheduler.now + self._run_time(task, container.node))
            else:
                self.offer(task)

    def wake_for(self, run: StageRun) -> None:
        super().wake_for(run)
        self._settle()

    def task_granted(self, container: Container) -> i64:
        task = self.pools.take(container)
        container.task = container.serial
        if task is None:
            return UNLIMITED
        stage, now = task.stage, self.scheduler.now
        self._running[container.serial] = task
        task.state, task.node, task.granted, task.will_fail = RUNNING, container.node, now, False
        task.container, task.serial = container, container.serial
        if stage.started == NEVER:
            stage.started = now
        if self.journal.is_watched:
            self.note("task_started", task.describe() | {"container": container_name(container)})
        self._is_granting = True
        time = UNLIMITED if stage.unfinished_predecessors > 0 else self._run_time(task, container.node)
        for guide in self.guides:
            guide.task_started(task)
        self._is_granting = False
        return time

    def task_finished(self, request: Request, task: i64) -> None:
        finished = self._running.get(task)
        if finished is None:
            return
        self._stop_run(finished)
        if finished.will_fail:
            for guide in self.guides:
                guide.task_failed(finished)
        else:
            self._learn_from(finished)
            self.end(finished, "succeeded")
        self._settle()

    def task_lost(self, request: Request, task: i64) -> None:
        lost = self._running.get(task)
        if lost is not None:
            self.interrupt(lost)
            self._settle()

    def nodes_changed(self) -> None:
        if not self._has_begun:
            return
        self.hosting.nodes_changed()
        for guide in self.guides:
            guide.nodes_changed()
        for task in self.pools.nodes_changed():
            self.offer(task)
        self._settle()

    def stop(self, restarts: bool) -> None:
        """A new attempt runs every task anew, so the outcomes of this one no longer count."""
        for stage in self.stages:
            if restarts:
                for task in self._tasks.get(stage, []):
                    if task.state == ENDED:
                        self.ledger.outcomes[task.outcome] -= 1
            elif stage.unfinished > 0:
                for task in self.tasks_of(stage):
                    if task.state != ENDED:
                        self._conclude(task, "cancelled")
                        stage.unfinished -= 1
        for guide in self.guides:
            guide.stop(restarts)
        self._break_cycles()

    def running_in(self, run: StageRun) -> i64:
        return len([task for task in self._tasks.get(run, []) if task.state == RUNNING])

    def obstacle(self) -> Blocked | None:
        for guide in self.guides:
            blocked = guide.obstacle()
            if blocked is not None:
                return blocked
        return self.pools.obstacle()

    # Its own

    def _run_time(self, task: Task, node: Node) -> i64:
        time = time_on(node, task.stage.duration_of(task.index))
        for guide in self.guides:
            time = min(guide.run_time(task, node, time), MAX_TIME)
        task.time = time
        return time

    def _give_up(self, task: Task) -> None:
        if task.state == RUNNING:
            container = task.live_container()
            if container is not None:
                self.manager.release(container)
            self._stop_run(task)

    def _stop_run(self, task: Task) -> None:
        del self._running[task.serial]
        task.state, task.container = HELD, None
        for guide in self.guides:
            guide.task_stopped(task)

    def _conclude(self, task: Task, outcome: str) -> None:
        task.state, task.outcome = ENDED, outcome
        self.ledger.outcomes[outcome] += 1
        if outcome == "cancelled":
            task.stage.cancelled += 1
        if self.journal.is_watched:
            self.journal.tell(
                {"t": self.scheduler.now, "event": "task_ended", "app": self.app.name}
                | task.describe()
                | {"outcome": outcome}
            )

    def _learn_from(self, task: Task) -> None:
        name = task.stage.spec.profile
        if name is not None and task.node is not None:
            self.ledger.learn(name, task.node.name, task.time)
            self.pools.restate_expectations()

    def _break_cycles(self) -> None:
        """No garbage is collected during a run, so without this every task would stay in memory."""
        self.guides = self.hosting.guides = []
        self._to_do.clear()
        self.pools.forget_requests()
        for task in self._running.values():
            task.container = None

    def _wake(self, action: Callable[[], None]) -> None:
        action()
        self._settle()

    def _settle(self) -> None:
        while self._to_do and not self.app.is_stopped:
            self._to_do.popleft()()
        self.pools.restate()
