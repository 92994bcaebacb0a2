"""Delimited text, as programs write it and as spreadsheets save it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice, product
from typing import Final

from msgspec import Struct

from yarnsim.formats.traces.collecting import Collector
from yarnsim.formats.traces.text import text_lines
from yarnsim.model.limits import MAX_LINE_BYTES

Cells = list[str]

_SEPARATORS: Final = "\t,;| "
_HEAD_LINES: Final = 50  # the table begins among them
_TOTALS: Final = frozenset(("total", "totals", "sum", "grand total", "subtotal"))

_NUMERAL: Final = re.compile(r"[-+]?(?:[0-9][0-9.,'’_\s]{0,40}|[.,][0-9]{1,30})(?:[eE][-+]?[0-9]{1,3})?")
_EITHER_WAY: Final = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")  # 1,234 may be a thousand times 1.234
_PLAIN_FRACTION: Final = re.compile(r"[0-9]{1,15}\.[0-9]{1,2}")
# By decimal mark.
_NUMBERS: Final = {
    mark: re.compile(rf"[-+]?(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{other}'’_\s][0-9]{{3}})+)(?:[{mark}][0-9]*)?(?:[eE].+)?")
    for mark, other in (".,", ",.")
}


class Start(Struct, frozen=True):
    """Where a table begins, and how it is laid out."""

    separator: str
    line: int
    margin: int  # empty columns on its left
    cells: Cells


def is_numeral(cell: str) -> bool:
    return _NUMERAL.fullmatch(cell) is not None


def find_start(head: bytes, fits: Callable[[Cells], bool]) -> Start | None:
    """The first row that fits, under any separator. JSON has commas too, but is no table."""
    if re.match(rb"\s*(?:\{|\[\s*\{)", head):
        return None
    lines = list(islice(io.StringIO(head.decode("utf-8-sig", "replace"), newline=""), _HEAD_LINES))
    for separators in (_SEPARATORS.strip(" "), " "):  # spaces last: a title may have the words of a header
        for number, separator in product(range(1, len(lines) + 1), separators):
            cells = _first_row(lines[number - 1 :], separator)
            margin = next((column for column, cell in enumerate(cells) if cell), 0)
            if len(cells) > 1 and fits(cells[margin:]):
                return Start(separator, number, margin, cells[margin:])
    return None


def split(line: str, separator: str) -> Cells:
    try:
        return _trimmed(next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
    except csv.Error:
        return []


class Table:
    """The rows from the first that `fits`. What else a sheet holds (titles, remarks, totals) is noted and left out."""

    def __init__(self, collector: Collector, fits: Callable[[Cells], bool], expected: str) -> None:
        self._collector = collector
        self._stream = collector.source.stream
        start = find_start(self._stream.read(MAX_LINE_BYTES), fits)
        if start is None:
            raise ValueError(f"expected {expected}")
        self.start = start
        self.has_header = not any(map(is_numeral, start.cells))
        collector.line = start.line

    def rows(self) -> Iterator[Cells]:
        """Without the header. The collector is kept at each row's line."""
        collector, start = self._collector, self.start
        for cells in collector.following(self._numbered()):
            if collector.line < start.line and sum(map(is_numeral, cells)) < 3:
                if not cells[0].startswith("#"):
                    collector.note("skipped as a heading")
            elif self.has_header and cells == start.cells:
                continue
            elif cells[0].startswith("#"):
                if sum(map(is_numeral, cells)) > 2:
                    collector.tally("skipped a row that is commented out")
            elif cells[0].lower().rstrip(":") in _TOTALS:
                collector.note("skipped as a row of totals")
            elif len(cells) == 1 and sum(map(is_numeral, re.split(f"[{_SEPARATORS}]", cells[0]))) < 2:
                collector.tally("skipped a line of text")
            else:
                yield cells

    def all_cells(self) -> Iterator[str]:
        """For a look ahead, in the middle of `rows`."""
        position = self._stream.tell()
        try:
            yield from (cell for _, cells in self._numbered() for cell in cells)
        finally:
            self._stream.seek(position)

    def number(self, cell: str, *, is_whole: bool = False) -> float:
        """Takes decimal commas and separators of thousands. `is_whole`: there can be no fraction."""
        if cell.isascii() and cell.isdigit() and len(cell) < 30:
            return int(cell)
        if _PLAIN_FRACTION.fullmatch(cell) and not is_whole:
            return float(cell)
        marks = _possible_marks(cell)
        if not marks:
            raise ValueError(f"{cell!r} is not a number" if cell else "the cell is empty")
        mark = marks[0]
        if _EITHER_WAY.fullmatch(cell):
            is_grouped = is_whole and not cell.endswith("000")
            mark = (".", ",")["." in cell] if is_grouped else self._usual_mark or _ambiguous(cell)
        number = float(re.sub(rf"[^-+0-9eE{mark}]", "", cell).replace(",", "."))
        if abs(number) >= 1e30:
            raise ValueError(f"{cell} is too large")
        if is_whole and not number.is_integer():
            raise ValueError(f"{cell} is not a whole number")
        return number

    def quantity(self, column: str, cell: str, *, is_whole: bool = False) -> float:
        """A number that cannot be negative. An error names the column."""
        try:
            number = self.number(cell, is_whole=is_whole)
        except ValueError as error:
            raise ValueError(f"{column}: {error}") from None
        if number < 0:
            raise ValueError(f"{column}: {cell} is negative")
        return number

    @cached_property
    def _usual_mark(self) -> str | None:
        """That of a number which can be read in only one way, else the one that goes with the separator."""
        for cell in self.all_cells():
            if not cell.isdigit() and len(marks := _possible_marks(cell)) == 1:
                return marks[0]
        return None if self.start.separator == ";" else "."

    def _numbered(self) -> Iterator[tuple[int, Cells]]:
        self._stream.seek(0)
        start = self.start
        with text_lines(self._collector.source) as lines:
            for number, line in enumerate(islice(lines, start.line - 1), start=1):
                if cells := split(line, start.separator):
                    yield number, cells[start.margin :] or cells
            reader = csv.reader(lines, delimiter=start.separator, skipinitialspace=True, strict=True)
            number = start.line
            try:
                for row in reader:
                    cells = _trimmed(row)
                    if start.margin and not any(cells[: start.margin]):
                        cells = cells[start.margin :]
                    if cells and (cells[-1].strip("-:=") or any(cell.strip("-:=") for cell in cells)):  # not a rule
                        yield number, cells
                    number = start.line + reader.line_num
            except csv.Error:
                self._collector.line = number
                raise ValueError('a quotation mark (") is not closed, or stands in the middle of a cell') from None


def _possible_marks(cell: str) -> list[str]:
    return [mark for mark, pattern in _NUMBERS.items() if pattern.fullmatch(cell)] if is_numeral(cell) else []


def _first_row(lines: list[str], separator: str) -> Cells:
    """It goes on past its line if a quoted cell has a line break."""
    try:
        return _trimmed(next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)))
    except csv.Error:
        return split(lines[0], separator)


def _ambiguous(cell: str) -> str:
    whole, fraction = re.split("[.,]", cell)
    raise ValueError(f"{cell} can be read in two ways: write {whole}{fraction}, or {cell}0 for a fraction")


def _trimmed(row: Iterable[str]) -> Cells:
    cells = list(map(str.strip, row))
    while cells and not cells[-1]:
        cells.pop()
    return cells
