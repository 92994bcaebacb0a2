"""CSV files that pandas reads as they are, and in which a spreadsheet finds no formula."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Final

from yarnsim.formats.writing import blaming, output_folder, whole_files
from yarnsim.model.errors import InputError, Location
from yarnsim.model.values import MEMORY

Row = Sequence[object]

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


def as_csv(rows: Iterable[Row]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


class Sheet:
    def __init__(self, name: str, stream: BinaryIO) -> None:
        self._name, self._stream = name, stream

    def add_rows(self, rows: Iterable[Row]) -> None:
        self.add_lines(as_csv(rows))

    def add_lines(self, lines: str) -> None:
        with blaming(self._name):
            self._stream.write(lines.encode())


@contextmanager
def sheets(folder: str, headers: Mapping[str, Sequence[str]]) -> Iterator[dict[str, Sheet]]:
    """By name. The files appear together when the context ends well, and replace only an earlier export."""
    paths = {name: str(Path(folder, name)) for name in headers}
    for name, header in headers.items():
        _check_is_export(Path(folder, name), header)
    with output_folder(folder), whole_files(list(paths.values())) as streams:
        opened = {name: Sheet(paths[name], stream) for name, stream in zip(headers, streams, strict=True)}
        for name, header in headers.items():
            opened[name].add_rows([header])
        yield opened


def _check_is_export(path: Path, header: Sequence[str]) -> None:
    if path.is_file():
        start = ",".join(header[:_TELLING_COLUMNS]).encode()
        with path.open("rb") as earlier:
            if earlier.read(len(start)) != start:
                cause = "it is no earlier export, and would be lost; choose another folder"
                raise InputError(cause, Location(str(path)))
