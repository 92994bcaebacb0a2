"""Application masters: the interface that every kind shares, and what each can ask of the ResourceManager."""

from mypy_extensions import i64, trait

from yarnsim.model.limits import UNLIMITED
from yarnsim.scheduler.amounts import Amounts
from yarnsim.scheduler.entities import App, Container
from yarnsim.scheduler.requests import Request


@trait
class ResourceManager:
    def ask(
        self, app: App, priority: i64, lane: i64, amounts: Amounts, count: i64, places: dict[str, int], relax: bool
    ) -> Request | None:
        """Sets the outstanding count under one key. An invalid ask fails the app, and returns None."""
        raise NotImplementedError

    def release(self, container: Container) -> None:
        """Gives a container back before its task has ended."""
        raise NotImplementedError

    def wake_at(self, app: App, time: i64) -> None:
        """Has the app's master woken at this later time."""
        raise NotImplementedError

    def finish(self, app: App) -> None:
        raise NotImplementedError


class Master:
    """Drives one attempt. This base does nothing, and so is the master of an app that a script drives by hand."""

    def __init__(self, manager: ResourceManager, app: App) -> None:
        self.manager = manager
        self.app = app

    def begin(self) -> None:
        """Its own container runs, or it needs none."""

    def task_granted(self, container: Container) -> i64:
        """Returns for how long the container will run."""
        return UNLIMITED

    def task_finished(self, container: Container) -> None:
        """Called after the heartbeat that reported the container has assigned."""

    def task_lost(self, container: Container) -> None:
        """The container was preempted, or its node left."""

    def wake(self) -> None:
        """The time given to `wake_at` has come."""
