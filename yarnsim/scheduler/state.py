"""All that the scheduler knows. The other modules of this package are functions over it."""

from typing import TYPE_CHECKING, final

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.model.placement import Rule
from yarnsim.model.queues import ROOT, Acl, Config, QueueSpec
from yarnsim.model.settings import DEFAULT_INCREMENT, DEFAULT_MAX_ALLOCATION, DEFAULT_MIN_ALLOCATION, Settings
from yarnsim.scheduler.amounts import clone, filled, from_names
from yarnsim.scheduler.arithmetic import f32
from yarnsim.scheduler.entities import App, Container, Gap, Node, User
from yarnsim.scheduler.fitness import Fitness, Packer
from yarnsim.scheduler.policies import policies_by_name
from yarnsim.scheduler.probe import Probe
from yarnsim.scheduler.queue import Queue
from yarnsim.scheduler.register import Register
from yarnsim.scheduler.sizes import SizeIndex

if TYPE_CHECKING:
    from yarnsim.scheduler.window import Window


@final
class Tuning:
    """The settings that the heartbeat reads, unboxed, and rounded to single precision where Hadoop stores them so."""

    def __init__(self, settings: Settings, names: tuple[str, ...]) -> None:
        per_heartbeat = settings.containers_per_heartbeat
        self.stops_at_half = per_heartbeat == "dynamic"
        self.most_grants: i64 = per_heartbeat if isinstance(per_heartbeat, int) else UNLIMITED
        self.size_based_weight = settings.size_based_weight

        self.min_allocation = from_names(names, DEFAULT_MIN_ALLOCATION | settings.min_allocation)
        unlimited = dict.fromkeys(names, UNLIMITED)
        self.max_allocation = from_names(names, unlimited | DEFAULT_MAX_ALLOCATION | settings.max_allocation)
        self.increment = from_names(names, DEFAULT_INCREMENT | settings.increment)

        self.reservable_nodes = f32(settings.reservable_nodes)
        multiple = f32(settings.reservation_threshold)
        self.reservation_threshold = clone(self.increment)
        for kind in range(len(names)):
            self.reservation_threshold[kind] = int(float(self.increment[kind]) * multiple)

        self.node_patience = min(f32(settings.node_locality_threshold), 1.0)
        self.rack_patience = min(f32(settings.rack_locality_threshold), 1.0)
        self.delays = self.node_patience >= 0.0 and self.rack_patience >= 0.0

        self.preempts = settings.preemption
        self.utilization_threshold = f32(settings.preemption_utilization_threshold)
        # Hadoop means to add four heartbeats to this, but reads their interval before it is set.
        self.starvation_pause: i64 = settings.wait_before_kill + settings.wait_before_next_starvation_check


@final
class Scheduler:
    def __init__(self, config: Config, names: tuple[str, ...], prunes: bool) -> None:
        types = len(names)
        self.now: i64 = 0
        self.changes: i64 = 0  # rises with anything that can alter a later heartbeat
        self.resource_types = names
        self.settings = config.scheduler
        self.tuning = Tuning(config.scheduler, names)
        self.sizes = SizeIndex(names, prunes)
        self.probe: Probe | None = None

        self.nodes: dict[str, Node] = {}  # as they were added
        self.racks: dict[str, list[Node]] = {}
        self.node_count: i64 = 0
        self.capacity = filled(types, 0)
        self.capacity_as_floats = vec[float]([0.0] * types)
        self.largest_container = clone(self.tuning.max_allocation)
        self.reservation_quota: i64 = 0
        self.was_resized = False

        self.config = config
        self.specs: dict[str, QueueSpec] = {}
        self.acls: dict[str, tuple[Acl, Acl]] = {}
        self.rules: tuple[Rule, ...] = ()
        self.tradeoff_override: float | None = None
        self.policies = policies_by_name(self.capacity_as_floats)
        self.packer = Packer(config.packing, Fitness(), 0)
        self.root = Queue(ROOT, None, False, self.policies["fair"], types, 0)
        self.root.is_declared = True
        self.queues = {ROOT: self.root}
        self.windows: dict[Queue, Window] = {}
        self.tree_revision: i64 = 0
        self.steady_shares_are_stale = False

        self.users: dict[str, User] = {}
        self.attempts: i64 = 0
        self.victim_searches: i64 = 0
        self.heartbeats: i64 = 0
        self.grants: i64 = 0
        self.register = Register()
        self.spare_containers: Container | None = None

        # The grants of the heartbeat under way: their chain, their sum, and the part of it that the queues decided.
        self.first_grant: Container | None = None
        self.last_grant: Container | None = None
        self.just_granted = filled(types, 0)
        self.handed_out = filled(types, 0)
        self.gap: Gap | None = None  # while it backfills

        self.apps_with_stale_demand: App | None = None  # the heads of two chains
        self.queues_with_stale_demand: Queue | None = None
        self.leaves_awaiting_space: list[Queue] = []
        self.awaited_space = filled(types, UNLIMITED)  # per type, the least free amount that one of them waits for
