"""Application masters: the interface that every kind shares, and what each can ask of the ResourceManager."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from librt.vecs import vec
from mypy_extensions import i64, trait

from yarnsim.model.limits import UNLIMITED
from yarnsim.model.states import Blocked
from yarnsim.scheduler.amounts import Amounts
from yarnsim.scheduler.entities import App, Container
from yarnsim.scheduler.requests import Request

if TYPE_CHECKING:
    from yarnsim.simulation.pace import Pace


@trait
class ResourceManager:
    def ask(
        self, app: App, priority: i64, lane: i64, amounts: Amounts, count: i64, places: dict[str, int], relax: bool
    ) -> Request | None:
        """Sets the outstanding count under one key. An invalid ask fails the app, and returns None."""
        raise NotImplementedError

    def withdraw(self, app: App, request: Request) -> None:
        """Sets the outstanding count to 0, which is never invalid."""
        raise NotImplementedError

    def release(self, container: Container) -> None:
        """Gives a container back before its task has ended."""
        raise NotImplementedError

    def end_at(self, container: Container, time: i64) -> None:
        """Says when a container ends that was granted for an unlimited time."""
        raise NotImplementedError

    def launch_delay(self, app: App) -> i64:
        """How long it takes the master to learn of a container that is granted now."""
        raise NotImplementedError

    def wake_at(self, app: App, time: i64, action: Callable[[], None]) -> None:
        """Calls the action at that time, unless the attempt has ended. Now means after this instant's heartbeats."""
        raise NotImplementedError

    def finish(self, app: App) -> None:
        raise NotImplementedError

    def fail(self, app: App, reason: str) -> None:
        raise NotImplementedError


class Master:
    """Drives one attempt. This base does nothing, and so is the master of an app that a script drives by hand."""

    def __init__(self, manager: ResourceManager, app: App) -> None:
        self.pace: Pace | None = None  # without one it hears of everything at once
        self.manager = manager
        self.app = app

    def begin(self) -> None:
        """It has started up, or has no container of its own."""

    def task_granted(self, container: Container) -> i64:
        """Returns for how long the container will run, and may number it in `container.task`.

        It must not ask: the heartbeat may have made further grants, of which it has yet to be told.
        """
        return UNLIMITED

    def task_finished(self, request: Request, task: i64) -> None:
        """Called after the heartbeat that reported the container has assigned."""

    def task_lost(self, request: Request, task: i64) -> None:
        """The container was preempted, or its node left."""

    def nodes_changed(self) -> None:
        """A node has joined, left, changed its size or begun to drain."""

    def stop(self, restarts: bool) -> None:
        """The attempt has ended."""

    def track_work(self) -> None:
        """From now on `app.remaining_work` is wanted."""

    def progress(self) -> vec[i64]:
        """A few numbers per stage, which outlive the master."""
        return vec[i64]()

    def obstacle(self) -> Blocked | None:
        """What keeps it from asking."""
        return None
