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
