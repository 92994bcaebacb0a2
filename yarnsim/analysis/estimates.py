"""A mean over seeds, with its 95% confidence interval."""

from collections.abc import Iterable
from math import sqrt
from statistics import fmean, stdev
from typing import Final

from msgspec import Struct

_STUDENT_T: Final = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262)  # 97.5%, from 1 degree of freedom


class Estimate(Struct, frozen=True):
    """With one seed, all three are the same."""

    mean: float
    low: float
    high: float


def estimate(values: Iterable[float], least: float = float("-inf"), most: float = float("inf")) -> Estimate:
    """The interval is cut to the range that the quantity can have."""
    sample = list(values)
    mean = fmean(sample)
    if len(sample) < 2:
        return Estimate(mean, mean, mean)
    margin = _student_t(len(sample) - 1) * stdev(sample) / sqrt(len(sample))
    return Estimate(mean, max(mean - margin, least), min(mean + margin, most))


def _student_t(freedom: int) -> float:
    """Beyond the table, the series in 1/freedom is right to three digits."""
    return _STUDENT_T[freedom - 1] if freedom <= len(_STUDENT_T) else 1.96 + 2.372 / freedom + 3.05 / freedom**2
