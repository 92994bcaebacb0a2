"""A configuration under check, loaded into the real engine."""

from collections.abc import Sequence

from yarnsim.analysis.in_force import InForce
from yarnsim.formats.source import LoadedConfig
from yarnsim.model.limits import MAX_AMOUNT
from yarnsim.model.scenario import Scenario, resource_types_of
from yarnsim.model.states import QueueState
from yarnsim.model.steps import AddNode
from yarnsim.simulation import inspection
from yarnsim.simulation.explaining.trials import smallest_container, try_leaves
from yarnsim.simulation.player import Player


class Subject(InForce):
    def __init__(self, loaded: LoadedConfig, nodes: Sequence[AddNode]) -> None:
        """Without nodes it runs on a cluster so large that only the file's own amounts can bind."""
        config = loaded.config
        boundless = dict.fromkeys(resource_types_of(config.scheduler.resource_types, ()), MAX_AMOUNT)
        scenario = Scenario(config=config, steps=tuple(nodes) or (AddNode(node="n", resources=boundless),))
        idle, tried = Player(scenario), Player(scenario)
        idle.play()
        tried.play()
        super().__init__(idle.simulation, config, loaded.origins, has_cluster=bool(nodes))
        self.capacity = inspection.capacity(self.sim)
        self.smallest = smallest_container(self.sim)
        self.trials, self.busy_shares = try_leaves(tried.simulation)

    def leaves_below(self, name: str) -> list[QueueState]:
        queue = self.queues[name]
        return (
            [queue]
            if queue.is_leaf
            else [leaf for each in self.children(name) for leaf in self.leaves_below(each.name)]
        )

    def is_known(self, name: str, field: str) -> bool:
        """Whether the queue's minimum or maximum has a true amount, which a percentage has only on a cluster."""
        quota = self.quota(name, field)
        return self.has_cluster or quota is None or not quota.percents
