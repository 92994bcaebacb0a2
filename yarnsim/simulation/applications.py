"""The lives of apps: submission, attempts, and what happens when their containers start and end."""

from collections.abc import Callable
from typing import final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.model.states import AppPhase
from yarnsim.model.steps import Ask, Submit
from yarnsim.scheduler.admission import user_named
from yarnsim.scheduler.allocation import kill
from yarnsim.scheduler.amounts import Amounts, from_names
from yarnsim.scheduler.asks import Refusal, ask, check_queue_has_types, check_size, size_of
from yarnsim.scheduler.entities import App, Container
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.requests import Request
from yarnsim.scheduler.state import Scheduler
from yarnsim.scheduler.submission import accept, move, start_attempt, stop_attempt
from yarnsim.simulation.alarms import Alarms
from yarnsim.simulation.circling import CircleWatch
from yarnsim.simulation.job import Job
from yarnsim.simulation.journal import Journal
from yarnsim.simulation.ledger import Ledger
from yarnsim.simulation.master import Master, ResourceManager
from yarnsim.simulation.pace import Pace
from yarnsim.simulation.stages import StagedMaster
from yarnsim.simulation.store import Store
from yarnsim.simulation.wheel import Wheel


@final
class Applications(ResourceManager):
    def __init__(self, scheduler: Scheduler, journal: Journal, wheel: Wheel) -> None:
        self.scheduler = scheduler
        self.journal = journal
        self.alarms = Alarms()
        self.store = Store(scheduler, journal)
        self.ledger = Ledger()
        self.circles = CircleWatch(scheduler)
        self._wheel = wheel
        self.jobs: list[Job] = []
        self.live: dict[str, Job] = {}
        self.live_count: i64 = 0
        self.finished: i64 = 0
        self.preempted: i64 = 0
        self.asked_with_places: set[str] = set()  # the apps for which a script will name nodes or racks

    # Steps

    def submit(self, step: Submit) -> None:
        scheduler = self.scheduler
        job = Job(step, len(self.jobs), user_named(scheduler, step.user), len(scheduler.resource_types), scheduler.now)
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
        self.circles.start_over()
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

    def withdraw(self, app: App, request: Request) -> None:
        if request.count > 0 and not app.is_stopped:
            ask(self.scheduler, app, request.priority, request.lane, request.size, 0, {}, True)

    def release(self, container: Container) -> None:
        if container.is_alive:
            kill(self.scheduler, container)
            self.journal.container("released", container)

    def end_at(self, container: Container, time: i64) -> None:
        self._wheel.add(container, time)

    def launch_delay(self, app: App) -> i64:
        pace = _master_of(app).pace
        return 0 if pace is None else pace.until_beat(self.scheduler.now)

    def wake_at(self, app: App, time: i64, action: Callable[[], None]) -> None:
        self.alarms.set(time, app, action)

    def finish(self, app: App) -> None:
        self._end(app, "finished", "")

    def fail(self, app: App, reason: str) -> None:
        self._end(app, "failed", reason)

    # What masters are told

    def container_started(self, container: Container) -> i64:
        """Returns for how long it will run."""
        app = container.app
        app.granted += 1
        container.number = app.granted
        if app.granted == 1:
            self.jobs[app.number].started = self.scheduler.now
        self.journal.granted(container)
        if container.is_master:
            return UNLIMITED
        master = _master_of(app)
        duration = master.task_granted(container)
        if master.pace is not None and duration != UNLIMITED:
            duration += master.pace.until_beat(self.scheduler.now)
        return duration

    def master_started(self, app: App) -> None:
        if app.is_stopped:
            return
        master = _master_of(app)
        startup: i64 = self.jobs[app.number].step.am_startup
        if master.pace is not None:
            master.pace.first_beat = self.scheduler.now + startup
        if startup > 0:
            self.wake_at(app, self.scheduler.now + startup, master.begin)
        else:
            master.begin()

    def container_finished(self, container: Container) -> None:
        app = container.app
        if container.is_master:
            self.finish(app)
        elif not app.is_stopped:
            master = _master_of(app)
            if master.pace is None:
                master.task_finished(container.request, container.task)
            else:
                master.pace.tell_later(self.scheduler.now, container.request, container.task, False)

    def container_lost(self, container: Container, preempted: bool) -> None:
        app = container.app
        if app.is_stopped:
            return
        job, master = self.jobs[app.number], _master_of(app)
        self.journal.container("preempted" if preempted else "lost", container)
        if preempted:
            self.preempted += 1
            self.circles.count_kill(self.live.values())
            job.preempted += 1
            job.preempted_time += float(self.scheduler.now - container.since)
        if container.is_master:
            self._restart(app)
        elif master.pace is None:
            master.task_lost(container.request, container.task)
        else:
            master.pace.tell_later(self.scheduler.now, container.request, container.task, True)

    def nodes_changed(self) -> None:
        for job in list(self.live.values()):
            if job.master is not None:
                job.master.nodes_changed()

    def track_work_if_needed(self) -> None:
        if self.scheduler.packer.fitness.depends_on_app:
            for job in self.live.values():
                if job.master is not None:
                    job.master.track_work()

    # Attempts

    def _start_attempt(self, job: Job, leaf: Queue) -> None:
        app = start_attempt(self.scheduler, job.name, job.number, job.user, leaf, job.master_size)
        app.granted = job.granted()
        app.may_name_places = job.name in self.asked_with_places
        app.master = job.master = master = self._master_for(job, app)
        interval: i64 = job.step.heartbeat_interval()
        master.pace = Pace(master, interval) if interval > 0 else None
        if self.scheduler.packer.fitness.depends_on_app:
            master.track_work()
        if not app.awaits_master:
            self.master_started(app)

    def _master_for(self, job: Job, app: App) -> Master:
        """The rarer kinds are imported when first needed, so that a plain run starts sooner."""
        step = job.step
        if step.stages is None:
            return Master(self, app)
        if step.spark is not None:
            from yarnsim.simulation.spark import SparkMaster

            return SparkMaster(self, app, self.scheduler, step.stages, step.spark)
        if step.tracks_tasks(step.stages):
            from yarnsim.simulation.tasks.assembly import guides_for
            from yarnsim.simulation.tasks.master import TaskMaster

            master = TaskMaster(self, app, job, self.journal, self.store, self.ledger)
            master.guides.extend(guides_for(master))
            return master
        return StagedMaster(self, app, self.scheduler, step.stages)

    def _restart(self, app: App) -> None:
        """A lost or preempted master never counts against the limit on attempts, unless that limit is 1."""
        if self.scheduler.settings.am_max_attempts == 1:
            self._end(app, "failed", "its master was lost, and only one attempt is allowed")
            return
        job = self._stop_attempt(app, True)
        self.journal.note("restarted", {"app": app.name})
        self._start_attempt(job, app.leaf)
        assert job.master is not None and job.master_size is not None
        try:
            check_queue_has_types(self.scheduler, job.master_size, app.leaf)
        except Refusal as refusal:  # its queue, or the queue's maximum, has changed since it was accepted
            self._end(job.master.app, "failed", str(refusal))

    def _end(self, app: App, outcome: AppPhase, reason: str) -> None:
        if app.is_stopped:
            return
        del self.live[app.name]
        self.live_count -= 1
        self.circles.start_over()
        job = self._stop_attempt(app, False)
        job.drop_master()
        if outcome == "finished":
            self.finished += 1
        self._conclude(job, outcome, reason)

    def _stop_attempt(self, app: App, restarts: bool) -> Job:
        stop_attempt(self.scheduler, app)
        master = _master_of(app)
        master.stop(restarts)
        app.master = master.pace = None  # both are cycles, which nothing would collect
        job = self.jobs[app.number]
        app.meter.add_to(job.past_area, self.scheduler.now, 1.0)
        return job

    def _conclude(self, job: Job, outcome: AppPhase, reason: str) -> None:
        job.outcome, job.reason, job.ended = outcome, reason, self.scheduler.now
        self.journal.note(outcome, {"app": job.name, "reason": reason} if reason else {"app": job.name})


def _master_of(app: App) -> Master:
    master = app.master
    assert isinstance(master, Master)
    return master
