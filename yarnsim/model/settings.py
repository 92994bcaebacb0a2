"""The scheduler's part of yarn-site.xml. Every default is Hadoop's. Like Hadoop, a run reads these once."""

from typing import Annotated, Final, Literal

from msgspec import Meta

from yarnsim.model.limits import MAX_RATIO, MAX_RESOURCE_TYPES
from yarnsim.model.values import MEMORY, VCORES, Int32, Interval, Milliseconds, Name, Record, Resources

DEFAULT_MIN_ALLOCATION: Final = {MEMORY: 1024, VCORES: 1}
DEFAULT_MAX_ALLOCATION: Final = {MEMORY: 8192, VCORES: 4}
DEFAULT_INCREMENT: Final = {MEMORY: 1024, VCORES: 1}

Ratio = Annotated[float, Meta(ge=-MAX_RATIO, le=MAX_RATIO, extra={"unit": "fraction"})]


class Settings(Record, frozen=True, kw_only=True):
    heartbeat_interval: Interval = 1000
    update_interval: Milliseconds = 500  # 0: no updates
    # `dynamic` stops once over half of the node's free space is handed out.
    containers_per_heartbeat: Literal["dynamic", "unlimited"] | Annotated[int, Meta(ge=1, le=2**31 - 1)] = 1
    size_based_weight: bool = False

    # Types beside memory and vcores. A run also takes in any that its nodes have.
    resource_types: Annotated[tuple[Name, ...], Meta(max_length=MAX_RESOURCE_TYPES - 2)] = ()
    # Each overrides the default above, type by type. Other types have no minimum, maximum or increment.
    min_allocation: Resources = {}
    max_allocation: Resources = {}
    increment: Resources = {}

    reservable_nodes: Ratio = 0.05
    reservation_threshold: Ratio = 2.0  # in increments

    # Missed heartbeats to wait, as a part of the node count. Either being negative turns both off.
    node_locality_threshold: Ratio = -1.0
    rack_locality_threshold: Ratio = -1.0

    preemption: bool = False
    preemption_utilization_threshold: Ratio = 0.8
    wait_before_kill: Milliseconds = 15_000
    wait_before_next_starvation_check: Milliseconds = 10_000
    am_preemption: bool = True
    am_preemption_by_queue: dict[str, bool] = {}  # by full name; not inherited
    am_max_attempts: Int32 = 2

    user_as_default_queue: bool = True
    allow_undeclared_queues: bool = True
    acl_enable: bool = False

    def __post_init__(self) -> None:
        least = DEFAULT_MIN_ALLOCATION | self.min_allocation
        most = DEFAULT_MAX_ALLOCATION | self.max_allocation
        for kind, amount in least.items():
            if not 0 <= amount <= most.get(kind, amount):
                raise ValueError(f"the minimum allocation of {kind}, {amount}, must lie between 0 and the maximum")
        for kind, amount in self.increment.items():
            if amount < (1 if kind in DEFAULT_INCREMENT else 0):
                raise ValueError(f"the increment of {kind}, {amount}, must be positive")
