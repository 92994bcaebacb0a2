"""Amount x milliseconds, per resource type: what means over time are worked out from."""

from typing import final

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.scheduler.amounts import FIRST_OTHER, MEMORY, VCORES, Amounts


@final
class Meter:
    """The area under amounts that change in place."""

    def __init__(self, amounts: Amounts, now: i64) -> None:
        self.since = now
        self._amounts = amounts
        self._memory = 0.0
        self._vcores = 0.0
        self._others = no_area(len(amounts.others))

    def settle(self, now: i64) -> None:
        """Before the amounts change."""
        amounts, time = self._amounts, float(now - self.since)
        self.since = now
        self._memory += float(amounts.memory) * time
        self._vcores += float(amounts.vcores) * time
        for other in range(len(self._others)):
            self._others[other] += float(amounts.others[other]) * time

    def add_to(self, area: vec[float], now: i64, sign: float) -> None:
        """It settles nothing, so that a look cannot change how later sums round."""
        amounts, time = self._amounts, float(now - self.since)
        area[MEMORY] += sign * (self._memory + float(amounts.memory) * time)
        area[VCORES] += sign * (self._vcores + float(amounts.vcores) * time)
        for other in range(len(self._others)):
            area[FIRST_OTHER + other] += sign * (self._others[other] + float(amounts.others[other]) * time)


def no_area(types: i64) -> vec[float]:
    return vec[float]([0.0] * types)
