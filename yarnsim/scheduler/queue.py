"""A queue's state."""

from typing import final

from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED
from yarnsim.model.values import Quota
from yarnsim.scheduler.amounts import filled
from yarnsim.scheduler.areas import Meter, no_area
from yarnsim.scheduler.contender import Contender
from yarnsim.scheduler.lineup import Lineup
from yarnsim.scheduler.policies import Policy
from yarnsim.scheduler.sizes import ALL_BITS


@final
class Queue(Contender):
    def __init__(self, name: str, parent: Queue | None, is_leaf: bool, policy: Policy, types: i64, now: i64) -> None:
        super().__init__(name, filled(types, 0), filled(types, UNLIMITED), max(types, 3))
        self.parent = parent
        self.lineup = Lineup(policy)
        self.room: i64 = ALL_BITS  # the size bits that fit in the headroom
        self.inner_mask: i64 = 0  # at least the bits of all its children; `mask` is this less what has no room
        self.has_window = False
        self.has_max = False
        self.is_under_max = False  # its own or an ancestor's
        self.headroom = filled(types, UNLIMITED)  # maximum less usage; kept only if it has a maximum

        self.is_leaf = is_leaf
        self.is_declared = False
        self.children: list[Queue] = []  # by name
        self.waiting: list[Contender] = []  # a leaf's apps that a limit on running apps holds back
        self.runnable_apps: i64 = 0  # in the whole subtree

        # Settings, with defaults and inheritance applied.
        self.tradeoff = 1.0
        self.min_quota: Quota | None = None
        self.max_quota: Quota | None = None
        self.container_quota: Quota | None = None
        self.max_container = filled(types, UNLIMITED)
        self.max_apps: i64 = UNLIMITED
        self.max_am_share = 0.5
        self.min_share_timeout: i64 = UNLIMITED
        self.fair_share_timeout: i64 = UNLIMITED
        self.fair_share_threshold = 0.5
        self.is_preemptable = True

        self.am_usage = filled(types, 0)
        self.awaits_free_space = False  # an AM here is held back by how little of the cluster is free
        self.uncapped_demand = filled(types, 0)
        self.demand_is_stale = False
        self.next_stale_demand: Queue | None = None
        self.steady_share = filled(types, 0)
        self.shares_are_stale = False  # those of its children
        self.stale_shares_below = False
        self.last_at_min_share = now
        self.has_spread_gap = False  # until then none of its apps can lack a minimum share

        self.fair_share_meter = Meter(self.fair_share, now)
        self.past_area = no_area(types)  # added to the areas of the apps in a leaf, it gives the leaf's

        # What packing found here, valid during one search.
        self.searched_in: i64 = -1
        self.fittest: Contender | None = None

    def narrow_to(self, wanted: i64) -> None:
        """After a search that has seen the masks of all its children."""
        self.inner_mask = wanted
        self.mask = wanted & self.room

    def subtree(self) -> list[Queue]:
        """Itself and all below it, parents first."""
        found = [self]
        for child in self.children:
            found.extend(child.subtree())
        return found
