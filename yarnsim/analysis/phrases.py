"""Quantities and lists, as they stand in a sentence."""

from collections.abc import Mapping, Sequence
from typing import Final

from yarnsim.formats.units import format_amount, format_duration
from yarnsim.model.values import MEMORY

_EXACT_BELOW: Final = 10 * 1024  # MiB


def amount(kind: str, number: int) -> str:
    """Exact, but for large odd amounts of memory."""
    text = format_amount(kind, number)
    if kind == MEMORY and number >= _EXACT_BELOW and text.endswith("MiB"):
        return f"{number / 1024:.1f} GiB"
    return text


def size(resources: Mapping[str, int]) -> str:
    """Without the types of which there is none."""
    return ", ".join(amount(kind, number) for kind, number in resources.items() if number) or "nothing"


def lapse(milliseconds: int) -> str:
    """A measured time: exact below a minute, then to the second, and from a day on to the minute."""
    unit = 1 if milliseconds < 60_000 else 1000 if milliseconds < 86_400_000 else 60_000
    return format_duration(round(milliseconds / unit) * unit)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 3) -> str:
    shown = list(names) if len(names) <= most else [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def percent(part: float) -> str:
    return f"{part:.1%}".replace(".0%", "%") if part >= 0.001 or not part else "under 0.1%"
