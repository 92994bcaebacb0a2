"""SWIM traces: a row per MapReduce job, with its name, submit second, gap, and input, shuffle and output bytes.

They hold no tasks, durations, users or queues, so SwimMapping says how bytes become tasks.
"""

from decimal import Decimal
from itertools import pairwise
from typing import Annotated, Final

from msgspec import Meta, field

from yarnsim.formats.assuming import ByteSize, describe_mapping, read_mapping
from yarnsim.formats.contents import Input, Trace
from yarnsim.formats.traces.collecting import Collector
from yarnsim.formats.traces.tables import Cells, Table, find_start, is_numeral, split
from yarnsim.formats.units import is_number, parse_number
from yarnsim.model.draws import Drawn, Uniform, draw
from yarnsim.model.jobs import Stage
from yarnsim.model.limits import MAX_JOBS
from yarnsim.model.values import MEMORY, VCORES, Milliseconds, Record, Resources
from yarnsim.model.workload import Job

_EXPECTED: Final = (
    "the columns: job name, submit second, seconds since the last job, input bytes, shuffle bytes, output bytes"
)
_NODE: Final = {MEMORY: 16_384, VCORES: 8}


class SwimMapping(Record, frozen=True, kw_only=True):
    input_per_map: ByteSize = 128 * 2**20
    map: Resources = field(default_factory=lambda: {MEMORY: 2048, VCORES: 1})
    map_duration: Milliseconds | Drawn[Milliseconds] = Uniform(min=15_000, max=45_000)
    shuffle_per_reduce: ByteSize = 2**30
    reduce: Resources = field(default_factory=lambda: {MEMORY: 4096, VCORES: 1})
    reduce_duration: Milliseconds | Drawn[Milliseconds] = Uniform(min=60_000, max=240_000)
    am: Resources | None = field(default_factory=lambda: {MEMORY: 2048, VCORES: 1})
    users: Annotated[int, Meta(ge=1, le=MAX_JOBS)] = 1


def recognises(head: bytes) -> bool:
    """Other tables also have a name and five numbers, so without tabs the gaps must match the submit times."""
    start = find_start(head, _is_job)
    if start is None or start.separator == "\t":
        return start is not None
    lines = head.decode(errors="replace").splitlines()[start.line : start.line + 50]
    written = [start.cells, *(split(line, start.separator)[start.margin :] for line in lines)]
    rows = [_without(_spacers(cells), cells) for cells in written if _is_job(cells)]
    numbers = (list(map(parse_number, row[1:3])) for row in rows if all(map(is_number, row[1:3])))
    times = [[Decimal(), Decimal()], *numbers]
    return any(later - earlier == gap for (earlier, _), (later, gap) in pairwise(times))


def read(source: Input) -> Trace:
    mapping = read_mapping(source.assume, SwimMapping)
    with Collector(source) as jobs:
        table = Table(jobs, _is_job, _EXPECTED)
        spacers = _spacers(table.start.cells)
        for row in table.rows():
            cells = _without(spacers, row)
            if cells[0] in jobs:
                raise ValueError(f"the name {cells[0]!r} is also used on line {jobs.lines[cells[0]]}")
            jobs.add(_job(table, cells, mapping, source.seed))
    return jobs.trace(describe_mapping("SWIM gives only bytes", mapping), node_size=_NODE)


def _is_job(cells: Cells) -> bool:
    numerals = [is_numeral(cell) for cell in cells[1:] if cell]
    return numerals[:6] in ([True] * 5, [True] * 5 + [False])  # some traces go on with paths


def _spacers(first: Cells) -> set[int]:
    """The columns that a sheet leaves empty."""
    return {position for position, cell in enumerate(first) if not cell}


def _without(spacers: set[int], cells: Cells) -> Cells:
    return [cell for position, cell in enumerate(cells) if cell or position not in spacers] if spacers else cells


def _job(table: Table, cells: Cells, mapping: SwimMapping, seed: int) -> Job:
    if len(cells) < 6 or not cells[0]:
        raise ValueError(f"expected {_EXPECTED}")
    if any(map(is_numeral, cells[6:7])):
        raise ValueError("there are more than 5 numbers; is a separator inside one of them?")
    name = cells[0]
    second = table.quantity("submit second", cells[1])
    read = table.quantity("input bytes", cells[3], is_whole=True)
    shuffled = table.quantity("shuffle bytes", cells[4], is_whole=True)
    maps, reduces = max(1, int(-(-read // mapping.input_per_map))), int(-(-shuffled // mapping.shuffle_per_reduce))
    duration = draw(mapping.map_duration, seed, "duration", name, 0)
    stages = [Stage(name="map", count=maps, resources=mapping.map, duration=duration)]
    if reduces:
        duration = draw(mapping.reduce_duration, seed, "duration", name, 1)
        stages.append(Stage(name="reduce", count=reduces, resources=mapping.reduce, duration=duration))
    user = "user" if mapping.users == 1 else f"user{draw(Uniform(min=1, max=mapping.users), seed, 'user', name)}"
    submit = round(second * 1000)
    return Job(name=name, submit=submit, queue=None, placed=True, user=user, am=mapping.am, stages=tuple(stages))
