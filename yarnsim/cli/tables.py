"""Text for a terminal or a pipe. Columns are never wrapped or cut, so that each row can be searched for."""

from collections.abc import Sequence

import click


def printable(text: str) -> str:
    """Keeps a name from moving the cursor or breaking the line."""
    return text if text.isprintable() else repr(text)[1:-1]


def table(headings: Sequence[Sequence[str]], rows: Sequence[Sequence[str]]) -> list[str]:
    """The first column is set to the left, and the others, which hold numbers, to the right."""
    cells = [[printable(cell) for cell in row] for row in (*headings, *rows)]
    first, *others = (max(map(len, column)) for column in zip(*cells, strict=True))
    lines = ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], others)]).rstrip() for row in cells]
    return [click.style(line, bold=True) for line in lines[: len(headings)]] + lines[len(headings) :]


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
