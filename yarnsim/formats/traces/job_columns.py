"""The columns of a table of jobs: what they may be called, and how their cells may be written."""

import re
from functools import cached_property
from math import ceil
from typing import Final

from msgspec import Struct

from yarnsim.formats import units
from yarnsim.formats.traces import times
from yarnsim.formats.traces.tables import Cells, Table, is_numeral

# Each column's names, in lower case and without separators. Of two that a table has, the earlier is taken.
_NAMES: Final = {
    "name": "jobid appid applicationid id job jobname name app application appname applicationname",
    "submit": "submit submittime submitted submittedat submission submissiontime submitdate arrival arrivaltime"
    " startedtime time timestamp",
    "queue": "queue queuename pool",
    "user": "user username owner submitter",
    "tasks": "tasks numtasks taskcount numberoftasks ntasks containers numcontainers instances count",
    "memory": "memory mem ram taskmemory memorypertask containermemory",
    "vcores": "vcores vcore cores cpus cpu taskvcores vcorespertask corespertask containervcores",
    "gpu": "gpu gpus",
    "duration": "duration taskduration tasktime runtime walltime length",
    "start": "start starttime started startedat launchtime",
    "finish": "finish finishtime finished finishedtime finishedat end endtime ended",
    "am_memory": "ammemory ammem",
    "am_vcores": "amvcores amcores",
    "stage": "stage stagename",
    "after": "after dependson parents",
    "memory_seconds": "memoryseconds mbseconds memorymbseconds",
    "vcore_seconds": "vcoreseconds vcoresseconds",
}
_BY_NAME: Final = {name: (column, rank) for column, names in _NAMES.items() for rank, name in enumerate(names.split())}
_SIZES: Final = ("memory", "am_memory")
_TIMES: Final = ("submit", "start", "finish", "duration")
_BLANKS: Final = frozenset(("", "-", "n/a", "na", "#n/a", "null", "none", "nan"))
_LEAST_BARE_MEGABYTES: Final = 128
_REMEMBERED_CELLS: Final = 2**14  # of each column, as sizes, counts and durations recur
_EPOCH_MILLISECONDS: Final = 10**11  # as seconds, that is the year 5138


class Column(Struct, frozen=True):
    key: str
    title: str
    position: int
    rank: int
    unit: int | None  # in milliseconds or bytes, if the title names one


def match_columns(titles: Cells) -> tuple[dict[str, Column], list[str]]:
    """The columns by their keys, and the titles of those that mean nothing here."""
    columns: dict[str, Column] = {}
    recognised = filter(None, (_column(position, title) for position, title in enumerate(titles)))
    for column in sorted(recognised, key=lambda each: each.rank):
        columns.setdefault(column.key, column)
    used = {column.position for column in columns.values()}
    return columns, [title for position, title in enumerate(titles) if title and position not in used]


def usual_names() -> list[str]:
    return list(_NAMES)


def _column(position: int, title: str) -> Column | None:
    words = re.findall("[a-z0-9]+", re.sub("(?<=[a-z])(?=[A-Z][a-zB]|[MG]iB)(?<![MGKT]i)", " ", title[:80]).lower())
    words = [word for word in words if word not in ("in", "utc")]
    if known := _BY_NAME.get("".join(words)):
        return Column(known[0], title, position, known[1], None)
    if known := _BY_NAME.get("".join(words[:-1])):
        parse = units.parse_bytes if known[0] in _SIZES else units.parse_duration if known[0] in _TIMES else None
        try:
            return parse and Column(known[0], title, position, known[1], parse(f"1{words[-1]}"))
        except ValueError:
            return None
    return None


class Row:
    """Reads the cells of one row after another. A blank cell, or a missing column, gives None."""

    def __init__(self, table: Table, columns: dict[str, Column], date_order: times.DateOrder | None) -> None:
        self.cells: Cells = []
        self.bare_numbers: set[str] = set()  # the columns that had a time without any unit
        self._table = table
        self._columns = columns
        self._given_order = date_order
        self._known: dict[str, dict[str, int | None]] = {key: {} for key in columns}

    def text(self, key: str) -> str | None:
        column = self._columns.get(key)
        cell = self.cells[column.position] if column and column.position < len(self.cells) else ""
        if "\ufffd" in cell:
            raise ValueError("not UTF-8 text: save it as CSV UTF-8")
        return cell or None

    def value(self, key: str) -> int | None:
        """Times in milliseconds, and memory in MB."""
        cell = self.text(key) if key in self._columns else None
        if cell is None:
            return None
        known = self._known[key]
        if cell in known:
            return known[cell]
        value = self._read(key, cell)
        if len(known) < _REMEMBERED_CELLS:
            known[cell] = value
        return value

    def _read(self, key: str, cell: str) -> int | None:
        if cell.lower() in _BLANKS:
            return None
        column = self._columns[key]
        try:
            number = self._parse(column, cell)
        except ValueError as error:
            raise ValueError(f"{column.title}: {error}") from None
        if number < 0:
            raise ValueError(f"{column.title}: {cell} is negative")
        return number

    def _parse(self, column: Column, cell: str) -> int:
        if column.key in _TIMES:
            return self._time(column, cell)
        if column.key in _SIZES:
            return self._megabytes(column, cell)
        return ceil(self._table.number(cell, is_whole=column.key in ("tasks", "gpu")))

    def _time(self, column: Column, cell: str) -> int:
        if cell.isdigit() or (is_numeral(cell) and not re.fullmatch(r"[0-9]+\.[0-9]{1,2}\.[0-9]+", cell)):
            number = self._table.number(cell)
            if column.unit is None:
                self.bare_numbers.add(column.key)
            return round(number * (column.unit or (1 if number >= _EPOCH_MILLISECONDS else 1000)))
        if re.fullmatch(r"(?:[0-9.,]++\s*[A-Za-z]++\s*)+", cell):
            return units.parse_duration(self._with_points(cell))
        if column.key == "duration":
            return times.parse_elapsed(cell) if ":" in cell else units.parse_duration(cell)
        return times.parse_moment(cell, lambda: self._date_order)

    def _megabytes(self, column: Column, cell: str) -> int:
        if not (cell.isdigit() or is_numeral(cell)):
            return units.parse_amount("memory", self._with_points(cell))
        number = self._table.number(cell, is_whole=(column.unit or 0) <= 2**20 and len(cell) > 4)
        if column.unit is None and 0 < number < _LEAST_BARE_MEGABYTES:
            raise ValueError(f"{cell} could be MB or GB: write {cell} GB, or name the column '{column.title} (GB)'")
        return ceil(number * (column.unit or 2**20) / 2**20)

    def _with_points(self, cell: str) -> str:
        return re.sub("[0-9][0-9.,]*", lambda number: f"{self._table.number(number[0]):f}", cell)

    @cached_property
    def _date_order(self) -> times.DateOrder | None:
        return self._given_order or times.date_order(self._table.all_cells())
