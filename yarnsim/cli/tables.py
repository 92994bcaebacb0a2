"""Text for a terminal or a pipe. Columns are never wrapped or cut, so that each row can be searched for."""

from collections.abc import Sequence
from typing import Final

import click

_WIDEST: Final = 48  # a longer cell shifts the rest of its own row, and not its whole column


def printable(text: str) -> str:
    """Keeps a name from moving the cursor or breaking the line."""
    return text if text.isprintable() else repr(text)[1:-1]


def table(headings: Sequence[Sequence[str]], rows: Sequence[Sequence[str]]) -> list[str]:
    """The first column is set to the left, and the others, which hold numbers, to the right."""
    cells = [[printable(cell) for cell in row] for row in (*headings, *rows)]
    names, *numbers = zip(*cells, strict=True)
    first = max(map(len, names))
    others = [max((len(cell) for cell in column if len(cell) <= _WIDEST), default=0) for column in numbers]
    lines = ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], others, strict=True)]).rstrip() for row in cells]
    return [click.style(line, bold=True) for line in lines[: len(headings)]] + lines[len(headings) :]
