"""Where to look within each stride of time, so that the looks cannot fall in step with periodic jobs."""

from typing import Final

_GOLDEN_RATIO: Final = 0.618_033_988_749_895


def place_in_stride(index: int) -> float:
    """From 0 to 1. Any run of indexes covers that range evenly."""
    return index * _GOLDEN_RATIO % 1
