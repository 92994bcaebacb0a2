"""Measured quantities, rounded for people. `formats.units` writes exact ones."""

from yarnsim.model.values import MEMORY


def rough_duration(seconds: float) -> str:
    """To about three digits."""
    if seconds < 59.95:
        return f"{seconds:.1f}s"
    minutes, second = divmod(round(seconds), 60)
    if minutes < 60:
        return f"{minutes}m{second:02}s"
    hours, minute = divmod(round(seconds / 60), 60)
    return f"{hours}h{minute:02}m" if hours < 100 else f"{seconds / 86_400:.1f}d"


def rough_memory(megabytes: float) -> str:
    for unit, size in (("PiB", 2**30), ("TiB", 2**20), ("GiB", 2**10)):
        if megabytes >= size:
            return f"{megabytes / size:.1f} {unit}"
    return f"{megabytes:.0f} MiB"


def rough_amount(kind: str, amount: float) -> str:
    if kind == MEMORY:
        return rough_memory(amount)
    return f"{amount:,.0f} {kind}" if amount >= 100 else f"{amount:.1f}".removesuffix(".0") + f" {kind}"


def rough_change(part: float) -> str:
    """A relative change, with its sign."""
    return f"{part:+.1%}" if abs(part) >= 0.0005 else "0.0%"
