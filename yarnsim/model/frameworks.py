"""The settings of application masters that imitate real ones. The defaults are those of the real ones."""

from typing import Annotated, ClassVar

from msgspec import Meta

from yarnsim.model.limits import MAX_TASKS
from yarnsim.model.places import Replicas
from yarnsim.model.values import Bytes, Count, Fraction, Interval, Milliseconds, Record, Resources


class MapReduce(Record, frozen=True, kw_only=True):
    """The job's first stage is its maps, and the second, if any, its reduces."""

    am_heartbeat: ClassVar[int] = 1000
    # Reduces go before maps, which is why they must be rationed.
    failed_map_priority: ClassVar[int] = 5
    reduce_priority: ClassVar[int] = 10
    map_priority: ClassVar[int] = 20

    block_size: Bytes = 128 * 2**20  # each map reads one block; 0: maps read nothing, and name no places
    replicas: Replicas = 3
    slow_start: Fraction = 0.05  # the part of the maps that must be done before reduces are asked for
    ramp_up_limit: Fraction = 0.5  # of the job's resources, the most that reduces get while maps wait
    preemption_limit: Fraction = 0.5  # of the job's resources, how much reduces give up at once for waiting maps
    preemption_delay: Milliseconds = 300_000  # after which they do so even if there seems to be room
    shuffle: Fraction = 1 / 3  # the part of a reduce's duration that can pass while maps still run


class Spark(Record, frozen=True, kw_only=True):
    """Containers are executors. A stage's resources are what each of its tasks takes of one."""

    am_heartbeat: ClassVar[int] = 3000

    executor: Resources
    executors: Count | None = None  # how many; by default 2. With `dynamic`, how many at first; by default the least.
    dynamic: bool = False
    min_executors: Count = 0
    max_executors: Annotated[int, Meta(ge=1, le=MAX_TASKS)] = MAX_TASKS
    backlog_timeout: Interval = 1000
    idle_timeout: Milliseconds = 60_000

    def __post_init__(self) -> None:
        if not self.dynamic and (self.min_executors or self.max_executors < MAX_TASKS):
            raise ValueError("min_executors and max_executors need `dynamic: true`")
        if not self.dynamic and self.executors == 0:
            raise ValueError("with no executors and no `dynamic: true`, no task could run")
        if self.initial_executors() > self.max_executors:
            raise ValueError("it would begin with more than max_executors")

    def initial_executors(self) -> int:
        return max(self.executors or 0, self.min_executors) if self.dynamic else self.executors or 2
