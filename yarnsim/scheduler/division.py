"""Hadoop's `ComputeFairShares`: dividing an amount by weight, within minimums and maximums."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from yarnsim.model.limits import UNLIMITED

_ROUNDS: Final = 25
_WHOLE: Final = 4503599627370496.0  # 2**52: from here on a double has no fraction


@final
class Division:
    """Collects the claims on one amount. Equal claims in a row, such as those of a leaf's apps, are counted once."""

    def __init__(self, most_claims: i64) -> None:
        self._weights = vec[float]([0.0] * most_claims)
        self._least = vec[float]([0.0] * most_claims)
        self._most = vec[float]([0.0] * most_claims)
        self._counts = vec[float]([0.0] * most_claims)
        self._runs: i64 = 0
        self._ceiling: i64 = 0
        self._all_weight = 0.0
        self._all_least = 0.0

    def clear(self) -> None:
        self._runs = 0
        self._ceiling = 0
        self._all_weight = self._all_least = 0.0

    def claim(self, weight: float, least: i64, most: i64) -> None:
        self._ceiling = min(self._ceiling + most, UNLIMITED)
        last = self._runs - 1
        low, high = float(least), float(most)
        self._all_weight += weight
        self._all_least += low
        if last >= 0 and self._weights[last] == weight and self._least[last] == low and self._most[last] == high:
            self._counts[last] += 1.0
            return
        self._weights[self._runs] = weight
        self._least[self._runs] = low
        self._most[self._runs] = high
        self._counts[self._runs] = 1.0
        self._runs += 1

    def rate(self, amount: i64) -> float:
        """The share per unit of weight. The search is coarse and nothing is rescaled, so shares can sum to more."""
        target = float(min(max(amount, 0), self._ceiling))
        low, high = 0.0, 1.0
        # The first test is only a cheap way to know the second.
        while high * self._all_weight + self._all_least < target * 0.99 or self._taken(high) < target:
            high *= 2.0
        for _ in range(_ROUNDS):
            middle = (low + high) / 2.0
            taken = self._taken(middle)
            if taken == target:
                return middle
            if taken < target:
                low = middle
            else:
                high = middle
        return high

    def _taken(self, rate: float) -> float:
        taken = 0.0  # exact up to 2**53, and beyond that far above any target
        for run in range(self._runs):
            taken += share_at(rate, self._weights[run], self._least[run], self._most[run]) * self._counts[run]
        return taken


def share_at(rate: float, weight: float, least: float, most: float) -> float:
    """Rounded down, without the detour through an integer that `math.floor` takes."""
    share = min(max(weight * rate, least), most)
    nearest = (share + _WHOLE) - _WHOLE
    return nearest - 1.0 if nearest > share else nearest
