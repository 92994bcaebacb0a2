"""All that a run depends on. The same scenario gives the same events, byte for byte."""

from yarnsim.model.queues import Config
from yarnsim.model.steps import AddNode, AnyStep
from yarnsim.model.values import MEMORY, VCORES, Record


class Scenario(Record, frozen=True, kw_only=True):
    config: Config
    steps: tuple[AnyStep, ...]
    seed: int = 0

    def resource_types(self) -> tuple[str, ...]:
        """Memory, vcores, the declared types, and then any others that nodes have."""
        on_nodes = (kind for step in self.steps if isinstance(step, AddNode) for kind in step.resources)
        return tuple(dict.fromkeys((MEMORY, VCORES, *self.config.scheduler.resource_types, *on_nodes)))
