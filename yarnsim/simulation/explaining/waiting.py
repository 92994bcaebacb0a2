"""Follows one app through its life, and splits its waiting into intervals by cause.

The cause is a function of the state, and is taken anew after everything that can change the state. A heartbeat
or an update is skipped only if it would change nothing, so skipping moves no boundary.
"""

from typing import Final, final

from mypy_extensions import i64

from yarnsim.model.explanations import Cause, Wait
from yarnsim.model.states import Event
from yarnsim.scheduler.amounts import equal, is_zero
from yarnsim.scheduler.entities import App
from yarnsim.scheduler.requests import Request
from yarnsim.simulation.explaining.obstacles import held_by_app_limit, held_by_limit, held_by_nodes
from yarnsim.simulation.explaining.survey import NodeSurvey
from yarnsim.simulation.master import Master
from yarnsim.simulation.observer import Observer
from yarnsim.simulation.simulation import Simulation

_ON_ONE_NODE: Final = frozenset(("granted", "completed", "reserved"))  # the one whose heartbeat it is


@final
class WaitingWatch(Observer):
    """Watches the app that was submitted last, until it ends. Call `after_step` after each step."""

    def __init__(self, simulation: Simulation) -> None:
        self.grants_by_node: dict[str, int] = {}
        self._simulation = simulation
        self._job = simulation.apps.jobs[-1]
        self._waits: list[Wait] = []
        self._since: i64 = simulation.scheduler.now
        self._cause: Cause | None = None
        self._subject = ""
        self._survey: NodeSurvey | None = None
        self._granted: i64 = 0
        self._is_over = False
        simulation.journal.attach(self)
        self.after_change()

    def waits(self) -> list[Wait]:
        self._close()
        return self._waits

    def event(self, event: Event) -> None:
        if event["event"] not in _ON_ONE_NODE:
            self._survey = None

    def after_heartbeat(self, node: str) -> None:
        granted = self._job.granted()
        if granted != self._granted:
            self.grants_by_node[node] = self.grants_by_node.get(node, 0) + granted - self._granted
            self._granted = granted
        seen = self._simulation.scheduler.nodes.get(node)
        if seen is None:
            self._survey = None
        elif self._survey is not None:
            self._survey.refresh(seen)
        self.after_change()

    def after_step(self) -> None:
        """A step can change the nodes without an event."""
        self._survey = None
        self.after_change()

    def after_change(self) -> None:
        master = self._job.master
        if master is not None:
            self._look_at(master)
        elif not self._is_over:
            self._is_over = True
            self._hold(None, "")
            self._simulation.journal.detach(self)

    def _look_at(self, master: Master) -> None:
        app = master.app
        if len(app.requests) > 0:
            cause, subject = self._of_request(app, app.requests[0])
            self._hold(cause, subject)
        elif not app.is_runnable:
            cause, subject = held_by_app_limit(app)
            self._hold(cause, subject)
        elif (blocked := master.obstacle()) is not None:
            self._hold("no_host" if blocked.rule == "no_host" else "dependencies", blocked.owner)
        else:
            self._hold("dependencies" if _runs_no_task(app) and self._job.step.stages else None, "")

    def _of_request(self, app: App, request: Request) -> tuple[Cause, str]:
        scheduler, survey = self._simulation.scheduler, self._survey
        held = held_by_limit(scheduler, app, request)
        if held is not None:
            return held
        if survey is None or survey.size is not request.size or survey.app is not app:
            survey = self._survey = NodeSurvey(scheduler, app, request.size)
        return held_by_nodes(survey, request)

    def _hold(self, cause: Cause | None, subject: str) -> None:
        if cause != self._cause or subject != self._subject:
            self._close()
            self._cause, self._subject = cause, subject

    def _close(self) -> None:
        """A cause that held for no time leaves no trace."""
        start, now, waits = self._since, self._simulation.scheduler.now, self._waits
        self._since = now
        if self._cause is None or start == now:
            return
        if waits and waits[-1].end == start and waits[-1].cause == self._cause and waits[-1].subject == self._subject:
            start = waits.pop().start
        waits.append(Wait(start, now, self._cause, self._subject))


def _runs_no_task(app: App) -> bool:
    return is_zero(app.usage) if app.master_size is None else equal(app.usage, app.master_size.amounts)
