"""Which nodes could ever run a stage's tasks, however busy they are now."""

from typing import final

from yarnsim.scheduler.amounts import Amounts, add, clone, fits
from yarnsim.scheduler.asks import rounded
from yarnsim.scheduler.entities import App, Node
from yarnsim.scheduler.state import Scheduler
from yarnsim.simulation.stages import StageRun
from yarnsim.simulation.tasks.guide import Guide, Preference


@final
class Hosting:
    def __init__(self, scheduler: Scheduler, app: App, guides: list[Guide], waits_for_nodes: bool) -> None:
        self._scheduler = scheduler
        self._app = app
        self.guides = guides
        self._waits_for_nodes = waits_for_nodes
        self._sizes: dict[StageRun, Amounts] = {}

    def nodes_changed(self) -> None:
        self._sizes.clear()

    def size_of(self, stage: StageRun) -> Amounts:
        """Rounded up as the scheduler will, but never cut down to the largest node."""
        size = self._sizes.get(stage)
        if size is None:
            size = self._sizes[stage] = clone(rounded(self._scheduler, stage.amounts, self._app.leaf))
            for kind in range(len(size)):
                size[kind] = max(size[kind], stage.amounts[kind])
        return size

    def restricts(self, stage: StageRun) -> bool:
        return any(guide.restricts(stage) for guide in self.guides)

    def permits(self, stage: StageRun, node: Node) -> bool:
        for guide in self.guides:
            if not guide.permits(stage, node):
                return False
        return True

    def can_host(self, stage: StageRun, node: Node) -> bool:
        is_present = self._scheduler.nodes.get(node.name) is node and not node.is_draining
        return is_present and fits(self.size_of(stage), node.capacity) and self.permits(stage, node)

    def has_host(self, stage: StageRun) -> bool:
        for node in self._scheduler.nodes.values():
            if self.can_host(stage, node):
                return True
        return False

    def avoided(self, stage: StageRun, failed_on: tuple[str, ...]) -> tuple[str, ...]:
        """A node where a task has failed is given another chance only if no other could host it."""
        if failed_on:
            for node in self._scheduler.nodes.values():
                if node.name not in failed_on and self.can_host(stage, node) and self._fits_beside_master(stage, node):
                    return failed_on
        return ()

    def _fits_beside_master(self, stage: StageRun, node: Node) -> bool:
        """The app's own master never makes way for its tasks."""
        room = clone(node.capacity)
        for container in node.running():
            if container.is_master and container.app is self._app:
                add(room, container.size.amounts, -1)
        return fits(self.size_of(stage), room)

    def is_blocked(self, stage: StageRun) -> bool:
        """Unless the job waits for nodes, an ask that is too large for them all is left to the scheduler."""
        scheduler, size = self._scheduler, self.size_of(stage)
        is_allowed = fits(stage.amounts, scheduler.tuning.max_allocation)
        if not (is_allowed and fits(stage.amounts, self._app.leaf.max_container)) or self.has_host(stage):
            return False
        return self._waits_for_nodes or any(fits(size, node.capacity) for node in scheduler.nodes.values())

    def preference(self, stage: StageRun) -> Preference | None:
        for guide in self.guides:
            preference = guide.preference(stage)
            if preference is not None:
                return preference
        return None
