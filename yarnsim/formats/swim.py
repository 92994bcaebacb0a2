"""SWIM traces: a row per MapReduce job, with its name, submit second, gap, and input, shuffle and output bytes.

They hold no tasks, durations, users or queues, so SwimMapping says how bytes become tasks.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Annotated, Final

from msgspec import Meta, field

from yarnsim.formats import units
from yarnsim.formats.assuming import describe_mapping, read_mapping
from yarnsim.formats.contents import Input, Trace
from yarnsim.model.draws import Drawn, Uniform, draw
from yarnsim.model.errors import InputError, Location, Note
from yarnsim.model.jobs import Stage
from yarnsim.model.limits import MAX_JOBS, MAX_TASKS, MAX_TIME
from yarnsim.model.values import MEMORY, VCORES, Milliseconds, Record, Resources
from yarnsim.model.workload import Job, Workload

Bytes = Annotated[int, Meta(ge=1, le=2**62, extra={"unit": "bytes"})]

_COLUMNS: Final = ("submit second", "seconds since the last job", "input bytes", "shuffle bytes", "output bytes")
_SEPARATORS: Final = "\t,;| "
_HEAD_LINES: Final = 50  # the first job is among them
_LONGEST_LINE: Final = 65_536
_TOTALS: Final = ("total", "totals", "sum", "grand total")
_GROUPED: Final = r"[0-9]{1,3}(?:[,.'\s][0-9]{3})+"
_NODE: Final = {MEMORY: 16_384, VCORES: 8}


class SwimMapping(Record, frozen=True, kw_only=True):
    input_per_map: Bytes = 128 * 2**20
    map: Resources = field(default_factory=lambda: {MEMORY: 2048, VCORES: 1})
    map_duration: Milliseconds | Drawn[Milliseconds] = Uniform(min=15_000, max=45_000)
    shuffle_per_reduce: Bytes = 2**30
    reduce: Resources = field(default_factory=lambda: {MEMORY: 4096, VCORES: 1})
    reduce_duration: Milliseconds | Drawn[Milliseconds] = Uniform(min=60_000, max=240_000)
    am: Resources | None = field(default_factory=lambda: {MEMORY: 2048, VCORES: 1})
    users: Annotated[int, Meta(ge=1, le=MAX_JOBS)] = 1


def recognises(head: bytes) -> bool:
    """Other tables also have a name and five numbers, so without tabs the gaps must match the submit times."""
    lines = head.decode(errors="replace").splitlines()[:_HEAD_LINES]
    separator = _separator(lines)
    if separator is None:
        return False
    rows = [cells for _, cells in _rows(lines, separator) if _is_job(cells) and all(map(units.is_number, cells[1:3]))]
    times = [Decimal(), *(units.parse_number(cells[1]) for cells in rows)]
    gaps = (units.parse_number(cells[2]) for cells in rows)
    return separator == "\t" or any(b - a == gap for a, b, gap in zip(times, times[1:], gaps, strict=False))


def read(source: Input) -> Trace:
    mapping = read_mapping(source.assume, SwimMapping)
    text = io.TextIOWrapper(source.stream, encoding="utf-8-sig", errors="replace", newline="")
    separator = _separator(text.read(_LONGEST_LINE).splitlines()[:_HEAD_LINES]) or "\t"
    text.seek(0)
    jobs: list[Job] = []
    lines: dict[str, int] = {}
    notes = []
    line = 0
    try:
        for line, cells in _rows(iter(lambda: text.readline(_LONGEST_LINE), ""), separator):
            if not jobs and line <= _HEAD_LINES and sum(map(units.is_number, cells)) < 2:
                notes.append(Note("skipped as a heading", Location(source.name, line)))
                continue
            if cells[0].lower().rstrip(":") in _TOTALS:
                notes.append(Note("skipped as a row of totals", Location(source.name, line)))
                continue
            if cells[0] in lines:
                raise ValueError(f"the name {cells[0]!r} is also used on line {lines[cells[0]]}")
            if len(jobs) == MAX_JOBS:
                raise ValueError(f"there are more than {MAX_JOBS:,} jobs")
            jobs.append(_job(cells, mapping, source.seed))
            lines[cells[0]] = line
    except ValueError as error:
        raise InputError(str(error), Location(source.name, line)) from None
    if not jobs:
        raise InputError("the trace has no jobs", Location(source.name))
    return Trace(
        workload=Workload(jobs=tuple(jobs)),
        lines=lines,
        node_size=_NODE,
        assumptions=(describe_mapping("SWIM gives only bytes", mapping),),
        notes=tuple(notes),
    )


def _separator(lines: list[str]) -> str | None:
    return next((each for each in _SEPARATORS if any(_is_job(cells) for _, cells in _rows(lines, each))), None)


def _rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """The cells of each line that is neither blank nor a comment."""
    for number, line in enumerate(lines, start=1):
        try:
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
        except csv.Error:
            cells = [line[:80]]
        if any(cells) and not cells[0].startswith("#"):
            yield number, cells


def _is_job(cells: list[str]) -> bool:
    numeric = [units.is_number(cell) or re.fullmatch(_GROUPED, cell) is not None for cell in cells[1:7]]
    return numeric in ([True] * 5, [True] * 5 + [False])  # some traces go on with paths


def _job(cells: list[str], mapping: SwimMapping, seed: int) -> Job:
    if len(cells) < 6 or not cells[0]:
        raise ValueError(f"expected the columns: job name, {', '.join(_COLUMNS)}")
    if any(map(units.is_number, cells[6:7])):
        raise ValueError(f"there are more than {len(_COLUMNS)} numbers; is a separator inside one of them?")
    name = cells[0]
    second, _, read, shuffled, _ = map(_quantity, _COLUMNS, cells[1:])
    maps, reduces = max(1, int(-(-read // mapping.input_per_map))), int(-(-shuffled // mapping.shuffle_per_reduce))
    if second * 1000 > MAX_TIME or maps + reduces > MAX_TASKS:
        raise ValueError("the job is submitted too late, or is too large, to be simulated")
    duration = draw(mapping.map_duration, seed, "duration", name, 0)
    stages = [Stage(name="map", count=maps, resources=mapping.map, duration=duration)]
    if reduces:
        duration = draw(mapping.reduce_duration, seed, "duration", name, 1)
        stages.append(Stage(name="reduce", count=reduces, resources=mapping.reduce, duration=duration))
    user = "user" if mapping.users == 1 else f"user{draw(Uniform(min=1, max=mapping.users), seed, 'user', name)}"
    return Job(name=name, submit=round(second * 1000), queue=None, user=user, am=mapping.am, stages=tuple(stages))


def _quantity(column: str, cell: str) -> float:
    if cell.isascii() and cell.isdigit() and len(cell) < 30:
        return int(cell)
    if re.fullmatch(_GROUPED, cell) and (column.endswith("bytes") or not units.is_number(cell)):
        raise ValueError(f"{column}: write {cell!r} with no separator of thousands")
    try:
        number = units.parse_number(cell)
    except ValueError as error:
        raise ValueError(f"{column}: {error}") from None
    if not 0 <= number < 10**30:
        raise ValueError(f"{column}: {cell} is {'negative' if number < 0 else 'too large'}")
    return float(number)
