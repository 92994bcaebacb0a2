"""An app through all its attempts."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.model.states import AppPhase
from yarnsim.model.steps import Submit
from yarnsim.scheduler.amounts import Amounts
from yarnsim.scheduler.areas import no_area
from yarnsim.scheduler.entities import User
from yarnsim.simulation.master import Master
from yarnsim.simulation.planning.record import PlanRecord

NEVER: Final = -1


@final
class Job:
    """After its end only these few figures are kept."""

    def __init__(self, step: Submit, number: i64, user: User, types: i64, now: i64) -> None:
        self.master: Master | None = None  # of the present attempt
        self.step = step
        self.name: str = step.app
        self.number = number
        self.user = user
        self.queue: str = step.queue
        self.master_size: Amounts | None = None
        self.outcome: AppPhase | None = None
        self.reason = ""
        self.submitted = now
        self.started: i64 = NEVER
        self.ended: i64 = NEVER
        self.preempted: i64 = 0
        self.preempted_time = 0.0  # for which the preempted containers had run
        self.past_area = no_area(types)  # of the attempts that have ended
        self.progress = vec[i64]()  # of its stages, once it has ended
        self.plan: PlanRecord | None = None
        self._granted: i64 = 0  # once it has ended

    def granted(self) -> i64:
        """Containers, in all attempts."""
        return self._granted if self.master is None else self.master.app.granted

    def drop_master(self) -> None:
        assert self.master is not None
        self.progress, self._granted = self.master.progress(), self.granted()
        self.master = None
