"""What can be asked of a run, beside its workload."""

from collections.abc import Mapping

from msgspec import Struct

from yarnsim.model.errors import InputError
from yarnsim.model.limits import MAX_JOBS, MAX_NODES


class RunOptions(Struct, frozen=True, kw_only=True):
    # Names of files.
    queues: str | None = None
    site: str | None = None
    cluster: str | None = None
    groups: str | None = None

    nodes: int | None = None
    node_size: str | None = None  # as in "128 GiB, 48 vcores"
    tradeoff: float | None = None
    seed: int | None = None
    form: str | None = None  # the workload's format; None: recognise it
    assume: Mapping[str, object] = {}  # what a trace leaves out

    window: str | None = None  # as in "2h..6h"
    scale: float | None = None
    # From a pattern for the workload's queues, or its users, to one for leaves.
    map_queue: Mapping[str, str] = {}
    map_user: Mapping[str, str] = {}

    def __post_init__(self) -> None:
        if self.cluster is not None and (self.nodes is not None or self.node_size is not None):
            raise InputError("give --cluster, or --nodes and --node-size, not both")
        if self.nodes is not None and not 1 <= self.nodes <= MAX_NODES:
            raise InputError(f"--nodes must lie between 1 and {MAX_NODES:,}, not {self.nodes}")
        if self.tradeoff is not None and not 0 <= self.tradeoff <= 1:
            raise InputError(f"--tradeoff must lie between 0 and 1, not {self.tradeoff}")
        if self.seed is not None and not -(2**63) <= self.seed < 2**63:
            raise InputError("--seed must fit in 64 bits")
        if self.scale is not None and not 0 < self.scale <= MAX_JOBS:
            raise InputError(f"--scale must be above 0 and at most {MAX_JOBS:,}, not {self.scale:g}")

    @property
    def reshapes(self) -> bool:
        return bool(self.map_queue or self.map_user) or (self.groups, self.window, self.scale) != (None, None, None)

    @property
    def sets_cluster(self) -> bool:
        return not (self.cluster is None and self.nodes is None and self.node_size is None)
