"""Random values. A draw depends on its key alone, so no other draw, and no scheduling decision, can change it."""

import math
from bisect import bisect
from collections.abc import Iterator
from hashlib import shake_128
from itertools import accumulate
from struct import unpack
from typing import Annotated, TypeVar
from unicodedata import normalize
lazy from statistics import NormalDist

from msgspec import Meta

from yarnsim.model.limits import MAX_TIME, MAX_WEIGHT
from yarnsim.model.values import Record


def chances(key: tuple[object, ...], count: int) -> list[float]:
    """Evenly spread numbers strictly between 0 and 1. Asking for more leaves the first ones as they are."""
    text = normalize("NFC", repr(key))  # an accent counts the same in either of Unicode's spellings
    words = unpack(f"<{count}I", shake_128(text.encode()).digest(4 * count))
    return [(word + 0.5) / 2**32 for word in words]


class Distribution(Record, frozen=True, kw_only=True, tag_field="distribution"):
    """Each kind has `at(chances)`: for each chance, the value below which that part of its draws fall."""


class Choice[T](Distribution, frozen=True, kw_only=True, tag="choice"):
    of: Annotated[tuple[T, ...], Meta(min_length=1)]
    weights: tuple[Annotated[float, Meta(gt=0, le=MAX_WEIGHT)], ...] = ()

    def __post_init__(self) -> None:
        if self.weights and len(self.weights) != len(self.of):
            raise ValueError(f"{len(self.weights)} weights are listed for {len(self.of)} choices")

    def at(self, chances: list[float]) -> list[T]:
        if not self.weights:
            return [self.of[int(chance * len(self.of))] for chance in chances]
        totals = list(accumulate(self.weights))
        return [self.of[bisect(totals, chance * totals[-1])] for chance in chances]


class Uniform[N: int](Distribution, frozen=True, kw_only=True, tag="uniform"):
    min: N
    max: N

    def __post_init__(self) -> None:
        _check_order(self.min, self.max)

    def at(self, chances: list[float]) -> list[int]:
        return [self.min + int(chance * (self.max - self.min + 1)) for chance in chances]


class Curve[N: int](Distribution, frozen=True, kw_only=True):
    """A distribution with a tail. Draws beyond `min` or `max` take that value."""

    min: N | None = None
    max: N | None = None

    def __post_init__(self) -> None:
        if self.min is not None and self.max is not None:
            _check_order(self.min, self.max)

    def at(self, chances: list[float]) -> list[int]:
        least, most = self.min or 0, MAX_TIME if self.max is None else self.max
        return [min(max(round(value), least), most) for value in self._unclipped(chances)]

    def _unclipped(self, chances: list[float]) -> Iterator[float]:
        raise NotImplementedError


class Exponential[N: int](Curve[N], frozen=True, kw_only=True, tag="exponential"):
    mean: N

    def _unclipped(self, chances: list[float]) -> Iterator[float]:
        return (-self.mean * math.log(1 - chance) for chance in chances)


class Normal[N: int](Curve[N], frozen=True, kw_only=True, tag="normal"):
    mean: N
    deviation: N

    def _unclipped(self, chances: list[float]) -> Iterator[float]:
        return (self.mean + self.deviation * each for each in _deviations(chances))


class LogNormal[N: int](Curve[N], frozen=True, kw_only=True, tag="lognormal"):
    median: N
    p95: N

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 < self.median <= self.p95:
            raise ValueError("the median must be above 0, and at most the p95")

    def _unclipped(self, chances: list[float]) -> Iterator[float]:
        sigma = math.log(self.p95 / self.median) / next(_deviations([0.95]))
        return (self.median * math.exp(sigma * each) for each in _deviations(chances))


def _deviations(chances: list[float]) -> Iterator[float]:
    return map(NormalDist().inv_cdf, chances)


def _check_order(least: int, most: int) -> None:
    if least > most:
        raise ValueError("the minimum is above the maximum")


# The ways to draw a number. As a `type` statement, it would not merge into the unions that it stands in.
_N = TypeVar("_N", bound=int)
Drawn = Choice[_N] | Uniform[_N] | Exponential[_N] | Normal[_N] | LogNormal[_N]


def draw_many(value: int | Drawn[int], count: int, *key: object) -> list[int]:
    return [value] * count if isinstance(value, int) else value.at(chances(key, count))


def draw(value: int | Drawn[int], *key: object) -> int:
    return draw_many(value, 1, *key)[0]


def pick[T](among: tuple[T, ...] | Choice[T], *key: object) -> T:
    return (among if isinstance(among, Choice) else Choice(of=among)).at(chances(key, 1))[0]


def exponential_gap(mean: float, *key: object) -> float:
    """The time to the next Poisson arrival. It is not rounded, so that very high rates come out right."""
    return -mean * math.log(1 - chances(key, 1)[0])
