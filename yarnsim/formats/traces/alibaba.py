"""The batch_task table of Alibaba's 2018 cluster trace: a row per task, which is a stage of like instances.

A task's name carries the DAG: `J4_2_3` is task 4, and waits for tasks 2 and 3.
"""

import re
from sys import intern
from typing import Annotated, Final

from msgspec import Meta, Struct

from yarnsim.formats.assuming import ByteSize, describe_mapping, read_mapping
from yarnsim.formats.contents import Input, Trace
from yarnsim.formats.traces.collecting import Collector
from yarnsim.formats.traces.tables import Cells, Table, find_start, is_numeral
from yarnsim.model.jobs import Recorded, Stage
from yarnsim.model.values import MEMORY, VCORES, Record, Resources
from yarnsim.model.workload import Job

_COLUMNS: Final = (
    *("task_name", "instance_num", "job_name", "task_type", "status"),
    *("start_time", "end_time", "plan_cpu", "plan_mem"),
)
_STATUSES: Final = ("terminated", "running", "waiting", "failed", "ready", "cancelled", "interrupted")
_IN_DAG: Final = re.compile(r"[A-Za-z]+([0-9]+)((?:_[0-9]+)*)(?:_(?:Stg[0-9]*)?)?")
_LONGEST_NAME: Final = 50
_CORES: Final = 96  # of every machine in the trace
_USUAL_CPU, _USUAL_MEMORY = 100, 0.3


class AlibabaMapping(Record, frozen=True, kw_only=True):
    machine_memory: ByteSize = 500 * 2**30  # what a plan_mem of 100 stands for
    vcores_per_core: Annotated[int, Meta(ge=1, le=100)] = 2  # as many tasks ask for half a core
    am: Resources | None = None

    def node(self, cores: float = _CORES, memory: float = 100) -> dict[str, int]:
        return {MEMORY: round(memory / 100 * self.machine_memory / 2**20), VCORES: round(cores * self.vcores_per_core)}


class _Task(Struct, gc=False):
    name: str
    line: int
    start: int
    end: int  # seconds; both are 0 for a task that cannot be replayed
    count: int
    size: dict[str, int]


def recognises(head: bytes) -> bool:
    return find_start(head, _fits) is not None


def read(source: Input) -> Trace:
    mapping = read_mapping(source.assume, AlibabaMapping)
    tasks: dict[str, list[_Task]] = {}
    with Collector(source) as jobs:
        table = Table(jobs, _fits, f"the columns {', '.join(_COLUMNS)}")
        names = [cell.lower() for cell in table.start.cells] if table.has_header else _COLUMNS
        columns = [names.index(name) for name in _COLUMNS if name not in ("task_type", "status")]
        for cells in table.rows():
            cells += [""] * (len(names) - len(cells))
            name, instances, job, *numbers = (cells[column] for column in columns)
            if not (name and job):
                raise ValueError("a task needs a task_name and a job_name")
            tasks.setdefault(job, []).append(_task(jobs, table, mapping, name, instances, *numbers))
            jobs.make_room(len(tasks))
        for name in list(tasks):
            _add_job(jobs, name, tasks.pop(name), mapping)
    return jobs.trace(
        "each instance lasts as long as its whole task did, and a job is submitted when its first task started",
        describe_mapping("Alibaba's sizes are relative", mapping),
        node_size=mapping.node(),
        settings={"containers_per_heartbeat": "unlimited", "min_allocation": {MEMORY: 512}, "increment": {MEMORY: 512}},
        from_first_job=True,
    )


def _fits(cells: Cells) -> bool:
    if 7 <= len(cells) <= len(_COLUMNS) and cells[4].lower() in _STATUSES:
        return all(map(is_numeral, cells[5:7]))
    return {cell.lower() for cell in cells}.issuperset(_COLUMNS)


def _task(jobs: Collector, table: Table, mapping: AlibabaMapping, name: str, instances: str, *cells: str) -> _Task:
    start, end = int(table.quantity("start_time", cells[0])), int(table.quantity("end_time", cells[1]))
    count = int(table.quantity("instance_num", instances or "0"))
    if not (start and end >= start and count):  # a time of 0 lies outside the traced days
        jobs.tally(f"skipped a task {'that never ended' if start and count else 'with no start or no instances'}")
        return _Task(intern(name), jobs.line, 0, 0, 0, {})
    cpu, memory = (table.number(cell or "-1") for cell in cells[2:])
    if cpu < 0 or not 0 <= memory <= 100:  # -1 and 101 mark values that are not valid
        jobs.tally(f"took a plan_cpu of {_USUAL_CPU} and a plan_mem of {_USUAL_MEMORY} for a task without them")
        cpu, memory = _USUAL_CPU, _USUAL_MEMORY
    size = mapping.node(cpu / 100, memory)
    return _Task(intern(name), jobs.line, start, end, count, jobs.size(size[MEMORY], max(size[VCORES], 1)))


def _add_job(jobs: Collector, name: str, tasks: list[_Task], mapping: AlibabaMapping) -> None:
    ran: dict[str, _Task] = {}
    for task in tasks:
        if task.count and ran.setdefault(task.name, task) is not task:
            jobs.line = task.line
            jobs.tally("skipped a task that is listed twice")
    jobs.line = tasks[0].line
    if not ran:
        jobs.tally("skipped a job with no task left")
        return
    by_number = {parts[1]: task for task in ran.values() if (parts := _IN_DAG.fullmatch(task.name))}
    stages = tuple(
        Stage(
            name=task.name,
            count=task.count,
            resources=task.size,
            duration=(task.end - task.start) * 1000,
            after=_parents(task, by_number),
        )
        for task in ran.values()
    )
    start, end = min(task.start for task in ran.values()), max(task.end for task in ran.values())
    recorded = Recorded(completion=(end - start) * 1000)
    try:
        job = Job(
            name=name, submit=start * 1000, queue=None, placed=True, am=mapping.am, stages=stages, recorded=recorded
        )
    except ValueError:
        jobs.tally("skipped a job whose tasks wait for each other")
    else:
        jobs.add(job)


def _parents(task: _Task, by_number: dict[str, _Task]) -> tuple[str, ...]:
    """Those that ran. The last number of a name that was cut short may be the first digits of another."""
    parts = _IN_DAG.fullmatch(task.name)
    numbers = parts[2].split("_")[1:] if parts else []
    if numbers and len(task.name) == _LONGEST_NAME and by_number.get(numbers[-1], task).start >= task.start:
        numbers.pop()
    return tuple(by_number[number].name for number in numbers if number in by_number)
