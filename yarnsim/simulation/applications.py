"""The lives of apps: submission, attempts, and what happens when their containers start and end."""

from heapq import heappop, heappush
from typing import Final, final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.model.states import AppPhase
from yarnsim.model.steps import Ask, Submit
from yarnsim.scheduler.admission import user_named
from yarnsim.scheduler.allocation import kill
from yarnsim.scheduler.amounts import Amounts, from_names
from yarnsim.scheduler.asks import Refusal, ask, check_queue_has_types, check_size, size_of
from yarnsim.scheduler.entities import App, Container, User
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.requests import Request
from yarnsim.scheduler.state import Scheduler
from yarnsim.scheduler.submission import accept, move, start_attempt, stop_attempt
from yarnsim.simulation.journal import Journal
from yarnsim.simulation.master import Master, ResourceManager
from yarnsim.simulation.stages import StagedMaster

NEVER: Final = -1


@final
class Job:
    """An app through all its attempts. After its end only these few figures are kept."""

    def __init__(self, step: Submit, number: i64, user: User, now: i64) -> None:
        self.step = step
        self.name: str = step.app
        self.number = number
        self.user = user
        self.queue: str = step.queue
        self.master_size: Amounts | None = None
        self.master: Master | None = None  # of the present attempt
        self.outcome: AppPhase | None = None
        self.reason = ""
        self.submitted = now
        self.started: i64 = NEVER
        self.ended: i64 = NEVER
        self.granted: i64 = 0
        self.preempted: i64 = 0


@final
class Applications(ResourceManager):
    def __init__(self, scheduler: Scheduler, journal: Journal) -> None:
        self.scheduler = scheduler
        self.journal = journal
        self.jobs: list[Job] = []
        self.live: dict[str, Job] = {}
        self.live_count: i64 = 0
        self.finished: i64 = 0
        self.preempted: i64 = 0
        self.asked_with_places: set[str] = set()  # the apps for which a script will name nodes or racks
        self.last_wake: i64 = 0
        self._wakes: list[tuple[int, int, App]] = []  # a heap

    # Steps

    def submit(self, step: Submit) -> None:
        scheduler = self.scheduler
        job = Job(step, len(self.jobs), user_named(scheduler, step.user), scheduler.now)
        self.jobs.append(job)
        if job.user.groups is None:
            job.user.groups = step.groups
        asked = None if step.am is None else from_names(scheduler.resource_types, step.am)
        try:
            leaf, job.master_size = accept(scheduler, job.queue, job.user, asked, step.placed)
        except Refusal as refusal:
            self._conclude(job, "rejected", str(refusal))
            return
        self.live[job.name] = job
        self.live_count += 1
        job.queue = leaf.name
        self.journal.note("accepted", {"app": job.name, "queue": leaf.name})
        self._start_attempt(job, leaf)

    def ask_by_hand(self, step: Ask) -> None:
        app = self.attempt_of(step.app)
        if app is not None and not app.awaits_master:
            amounts = from_names(self.scheduler.resource_types, step.resources)
            self.ask(app, step.priority, 0, amounts, step.count, step.on, step.relax)

    def finish_by_hand(self, name: str) -> None:
        app = self.attempt_of(name)
        if app is not None:
            self.finish(app)

    def move(self, name: str, queue: str) -> None:
        app = self.attempt_of(name)
        if app is None:
            return
        try:
            move(self.scheduler, app, queue)
        except Refusal as refusal:
            self.journal.note("move_refused", {"app": app.name, "reason": str(refusal)})
            return
        self.jobs[app.number].queue = app.leaf.name
        self.journal.note("moved", {"app": app.name, "queue": app.leaf.name})

    def attempt_of(self, name: str) -> App | None:
        job = self.live.get(name)
        return None if job is None or job.master is None else job.master.app

    # What masters ask for

    def ask(
        self, app: App, priority: i64, lane: i64, amounts: Amounts, count: i64, places: dict[str, int], relax: bool
    ) -> Request | None:
        if app.is_stopped:
            return None
        scheduler = self.scheduler
        try:
            check_size(scheduler, amounts, app.leaf)
            check_queue_has_types(scheduler, amounts, app.leaf)
        except Refusal as refusal:
            self._end(app, "failed", str(refusal))
            return None
        request = ask(scheduler, app, priority, lane, size_of(scheduler, amounts, app.leaf), count, places, relax)
        request.asked = amounts
        return request

    def release(self, container: Container) -> None:
        kill(self.scheduler, container)
        self.journal.container("released", container)

    def wake_at(self, app: App, time: i64) -> None:
        self.last_wake = max(self.last_wake, time)
        heappush(self._wakes, (time, app.serial, app))

    def finish(self, app: App) -> None:
        self._end(app, "finished", "")

    # What masters are told

    def container_started(self, container: Container) -> i64:
        """Returns for how long it will run."""
        job = self.jobs[container.app.number]
        job.granted += 1
        container.number = job.granted
        if job.granted == 1:
            job.started = self.scheduler.now
        self.journal.granted(container)
        return i64(UNLIMITED) if container.is_master else self._master_of(container.app).task_granted(container)

    def master_started(self, app: App) -> None:
        self._master_of(app).begin()

    def container_finished(self, container: Container) -> None:
        app = container.app
        if container.is_master:
            self.finish(app)
        elif not app.is_stopped:
            self._master_of(app).task_finished(container)

    def container_lost(self, container: Container, preempted: bool) -> None:
        app = container.app
        if app.is_stopped:
            return
        self.journal.container("preempted" if preempted else "lost", container)
        if preempted:
            self.preempted += 1
            self.jobs[app.number].preempted += 1
        if container.is_master:
            self._restart(app)
        else:
            self._master_of(app).task_lost(container)

    def next_wake(self) -> i64:
        return self._wakes[0][0] if self._wakes else UNLIMITED

    def wake_next(self) -> None:
        app = heappop(self._wakes)[2]
        if not app.is_stopped:
            self._master_of(app).wake()

    # Attempts

    def _master_of(self, app: App) -> Master:
        master = self.jobs[app.number].master
        assert master is not None
        return master

    def _start_attempt(self, job: Job, leaf: Queue) -> None:
        app = start_attempt(self.scheduler, job.name, job.number, job.user, leaf, job.master_size)
        app.may_name_places = job.name in self.asked_with_places
        stages = job.step.stages
        job.master = master = (
            Master(self, app) if stages is None else StagedMaster(self, app, stages, self.scheduler.resource_types)
        )
        if not app.awaits_master:
            master.begin()

    def _restart(self, app: App) -> None:
        """A lost or preempted master never counts against the limit on attempts, unless that limit is 1."""
        if self.scheduler.settings.am_max_attempts == 1:
            self._end(app, "failed", "its master was lost, and only one attempt is allowed")
            return
        stop_attempt(self.scheduler, app)
        self.journal.note("restarted", {"app": app.name})
        self._start_attempt(self.jobs[app.number], app.leaf)

    def _end(self, app: App, outcome: AppPhase, reason: str) -> None:
        if app.is_stopped:
            return
        stop_attempt(self.scheduler, app)
        job = self.live.pop(app.name)
        self.live_count -= 1
        job.master = None
        if outcome == "finished":
            self.finished += 1
        self._conclude(job, outcome, reason)

    def _conclude(self, job: Job, outcome: AppPhase, reason: str) -> None:
        job.outcome, job.reason, job.ended = outcome, reason, self.scheduler.now
        self.journal.note(outcome, {"app": job.name, "reason": reason} if reason else {"app": job.name})
