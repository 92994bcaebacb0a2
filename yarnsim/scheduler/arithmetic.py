"""Java's floating point, where Python's differs."""

import math
from typing import Final

_SPLITTER: Final = 536870913.0  # 2**29 + 1: a double has 29 more bits than a float
_LARGEST_FLOAT: Final = 3.4028235677973366e38


def f32(value: float) -> float:
    """Rounds to single precision, by Veltkamp's splitting: several times faster than packing into bytes."""
    if abs(value) >= _LARGEST_FLOAT:
        return math.copysign(math.inf, value)
    split = value * _SPLITTER
    return split - (split - value)


def divide(dividend: float, divisor: float) -> float:
    """Division by zero gives infinity or NaN, not an error."""
    if divisor != 0.0:
        return dividend / divisor
    return dividend * math.copysign(math.inf, divisor)


def java_order(name: str) -> bytes:
    """A sort key that orders names as `String.compareTo` does: by UTF-16 code unit."""
    return name.encode("utf-16-be", "surrogatepass")
