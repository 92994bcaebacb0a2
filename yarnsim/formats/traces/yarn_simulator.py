"""The workloads of YARN_Simulator (Niu et al.): a row per job, with memory, CPU, disk and network for its tasks."""

from math import ceil
from typing import Final

from yarnsim.formats.assuming import ByteSize, describe_mapping, read_mapping
from yarnsim.formats.contents import Input, Trace
from yarnsim.formats.traces.collecting import Collector
from yarnsim.formats.traces.tables import Cells, Table, find_start, is_numeral, split
from yarnsim.model.jobs import Stage
from yarnsim.model.values import MEMORY, VCORES, Record
from yarnsim.model.workload import Job

_SIZE: Final = ("memory", "cpu", "disk", "network")
# The columns of each kind of row, after its first. Rows of numbers alone may end with a category, which is ignored.
_KINDS: Final = {
    "compute": ("tasks", *_SIZE, "time", "submit"),
    "map": ("file", *_SIZE, "submit"),
    "mapreduce": ("file", *_SIZE, "reduces", *(f"reduce {name}" for name in _SIZE), "submit"),
}
_NUMBERS: Final = ("tasks", "time", "submit", *_SIZE)
_HEADER: Final = ["numoftask", "taskexectime", "submittime", *_SIZE]

# Its two configurations. With the second, memory is a small number, which is taken as GiB.
_NODE: Final = {MEMORY: 24_576, VCORES: 12, "disk": 256, "network": 128}
_SMALL_NODE: Final = {MEMORY: 20_480, VCORES: 20, "disk": 12, "network": 12}
_MOST_GIB: Final = 64


class YarnSimulatorMapping(Record, frozen=True, kw_only=True):
    input: ByteSize = 10 * 2**30  # the size that its driver gives wiki-40G
    block: ByteSize = 256 * 2**20


def recognises(head: bytes) -> bool:
    """Seven numbers under any other header are some other table."""
    start = find_start(head, _fits)
    if start is None or not is_numeral(start.cells[0]):
        return start is not None
    above = head.decode(errors="replace").splitlines()[: start.line - 1]
    return all(line.startswith("#") or len(split(line, start.separator)) < len(_NUMBERS) for line in above)


def read(source: Input) -> Trace:
    mapping = read_mapping(source.assume, YarnSimulatorMapping)
    in_gib = None
    with Collector(source) as jobs:
        table = Table(jobs, _fits, f"rows such as compute,{','.join(_KINDS['compute'])}")
        for cells in table.rows():
            kind, row = _parse(table, cells)
            in_gib = row["memory"] <= _MOST_GIB if in_gib is None else in_gib
            stages = _stages(jobs, row, 1024 if in_gib else 1, mapping)
            name, submit = f"{kind}{len(jobs) + 1}", round(row["submit"] * 1000)
            if stages:
                jobs.add(Job(name=name, submit=submit, queue=None, placed=True, stages=stages))
            else:
                jobs.tally("skipped a job with no tasks")
    units = f"times are seconds, memory is in {'GiB' if in_gib else 'MiB'}, and jobs have no AM"
    return jobs.trace(
        describe_mapping(f"{units}; an input file is only a name", mapping),
        node_size=_SMALL_NODE if in_gib else _NODE,
        settings={"containers_per_heartbeat": "unlimited"},
    )


def _fits(cells: Cells) -> bool:
    if columns := _KINDS.get(cells[0].lower()):
        return len(cells) == len(columns) + 1 and all(map(is_numeral, cells[2:]))
    return (len(cells) in (7, 8) and all(map(is_numeral, cells))) or [cell.lower() for cell in cells[:7]] == _HEADER


def _parse(table: Table, cells: Cells) -> tuple[str, dict[str, float]]:
    kind = cells[0].lower()
    if kind in _KINDS:
        columns, cells = _KINDS[kind], cells[1:]
    elif is_numeral(kind):
        kind, columns, cells = "compute", _NUMBERS, cells[:7] if len(cells) == 8 else cells
    else:
        raise ValueError(f"a row begins with compute, map, mapReduce or a number, not {cells[0]!r}")
    if len(cells) != len(columns):
        raise ValueError(f"expected the columns: {', '.join(columns)}")
    named = zip(columns, cells, strict=True)
    return kind, {name: table.quantity(name, cell, is_whole=True) for name, cell in named if name != "file"}


def _stages(jobs: Collector, row: dict[str, float], unit: int, mapping: YarnSimulatorMapping) -> tuple[Stage, ...]:
    """As there, a map reads a local block at half its disk's MB/s, and a reduce its part at the slower of the two."""

    def stage(prefix: str, count: float, seconds: float) -> list[Stage]:
        memory, cpu, disk, network = (int(row[prefix + name]) for name in _SIZE)
        size = jobs.size(memory * unit, cpu, disk=disk, network=network)
        return [Stage(count=int(count), resources=size, duration=round(seconds * 1000))] if count else []

    if "tasks" in row:
        return tuple(stage("", row["tasks"], row["time"]))
    reduces = row.get("reduces", 0)
    speed = min(row["reduce disk"], row["reduce network"]) if reduces else 1
    if not (row["disk"] and speed):
        raise ValueError("a task that reads a file needs some disk, and a reduce some network too")
    stages = stage("", ceil(mapping.input / mapping.block), mapping.block / 2**20 / (row["disk"] / 2))
    return tuple(stages + (stage("reduce ", reduces, mapping.input / 2**20 / reduces / speed) if reduces else []))
