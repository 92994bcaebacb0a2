"""CSV files that pandas reads as they are, and in which a spreadsheet finds no formula."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from yarnsim.formats.writing import whole_file
from yarnsim.model.errors import InputError, Location
from yarnsim.model.values import MEMORY

Row = Sequence[object]
WriteRows = Callable[[Iterable[Row]], None]

_FORMULA_STARTS: Final = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # also in their full-width forms
_TELLING_COLUMNS: Final = 4


def as_text(cell: str) -> str:
    """For every cell that comes from the user's files. An apostrophe is a spreadsheet's mark for text."""
    if not cell.isprintable():
        cell = repr(cell)[1:-1]
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell


def seconds(milliseconds: int | None) -> float | None:
    return None if milliseconds is None else milliseconds / 1000


def titles(resource_types: Sequence[str], pattern: str = "{}") -> list[str]:
    return [as_text(pattern.format("memory_mb" if kind == MEMORY else kind)) for kind in resource_types]


@contextmanager
def sheet(path: Path, header: Sequence[str]) -> Iterator[WriteRows]:
    """The file appears when the context ends well. It replaces only an earlier export."""
    if path.is_file():
        start = ",".join(header[:_TELLING_COLUMNS]).encode()
        with path.open("rb") as earlier:
            if earlier.read(len(start)) != start:
                raise InputError(
                    "it is no earlier export, and would be lost; choose another folder", Location(str(path))
                )
    with whole_file(str(path)) as stream:

        def write(rows: Iterable[Row]) -> None:
            text = io.StringIO()
            csv.writer(text, lineterminator="\n").writerows(rows)
            stream.write(text.getvalue().encode())

        write([header])
        yield write
