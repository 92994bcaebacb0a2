"""A leaf queue's scheduling window, after Elektron."""

from typing import Annotated, Final, Literal

from msgspec import Meta

from yarnsim.model.limits import MAX_TASKS
from yarnsim.model.values import Record

WindowPolicy = Literal["first-fit", "bin-packing", "max-min", "max-greedymins"]

DEFAULT_RATIOS: Final[dict[WindowPolicy, float]] = {"max-min": 0.416, "max-greedymins": 6.667, "bin-packing": 10.0}


class WindowSpec(Record, frozen=True, kw_only=True):
    # `fill`: as many containers as the free space of the cluster could take.
    size: Literal["fill"] | Annotated[int, Meta(ge=1, le=MAX_TASKS)] = "fill"
    policy: WindowPolicy | None = None  # with `switch`, that of the first window; otherwise first-fit by default
    switch: Literal["task-distribution", "round-robin", "reverse-round-robin"] | None = None
    # The policies to switch between, each with the ratio of light to heavy tasks that it suits. Empty: DEFAULT_RATIOS.
    ratios: dict[WindowPolicy, Annotated[float, Meta(ge=0, le=MAX_TASKS)]] = {}

    def __post_init__(self) -> None:
        if self.ratios and self.switch is None:
            raise ValueError("`ratios` are for switching between policies, so `switch` must say how")
