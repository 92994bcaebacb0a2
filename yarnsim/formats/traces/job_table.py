"""A plain table of jobs, as a spreadsheet saves it. A row is a job or, with a `stage` column, one of its stages."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from sys import intern
from typing import Final

from msgspec import Struct, field
from msgspec.structs import replace

from yarnsim.formats.assuming import describe_mapping, read_mapping
from yarnsim.formats.contents import Input, Trace
from yarnsim.formats.traces.collecting import Collector
from yarnsim.formats.traces.job_columns import Column, Row, match_columns, usual_names
from yarnsim.formats.traces.tables import Cells, Table, find_start, is_numeral
from yarnsim.formats.traces.times import DateOrder
from yarnsim.formats.traces.usage import AppUsage, Rebuilder, UsageMapping
from yarnsim.model.errors import did_you_mean
from yarnsim.model.jobs import Recorded, Stage
from yarnsim.model.values import MEMORY, VCORES, Record, Resources
from yarnsim.model.workload import Job

# Days since 1900, for the years 2000 to 2049. As seconds they would all lie in minutes of one morning.
_SPREADSHEET_DAYS: Final = range(36_526_000, 54_789_000)


class TableMapping(Record, frozen=True, kw_only=True):
    task: Resources = field(default_factory=lambda: {MEMORY: 1024, VCORES: 1})
    am: Resources | None = None
    dates: DateOrder | None = None  # None: as the table's own dates show


class _Staged(Struct):
    line: int
    job: Job  # as its first row has it
    stages: list[Stage]


def recognises(head: bytes) -> bool:
    return find_start(head, _is_header) is not None


def read(source: Input) -> Trace:
    mapping = read_mapping(source.assume, TableMapping)
    with Collector(source) as jobs:
        table = Table(jobs, _is_header, "a header with columns such as job, submit, queue, tasks, memory and duration")
        columns, rows = _columns_and_rows(jobs, table)
        row = Row(table, columns, mapping.dates)
        has_usage = "memory_seconds" in columns and "memory" not in columns
        rebuilder = Rebuilder(jobs, UsageMapping())
        staged: dict[str, _Staged] = {}
        for cells in rows:
            if len(cells) > len(table.start.cells) and table.start.separator in (",", " "):
                raise ValueError("there are more cells than columns; does one hold the separator, without quotes?")
            row.cells = cells
            if has_usage:
                _add_usage(jobs, row, rebuilder)
            elif "stage" in columns and not row.text("name"):
                raise ValueError("each stage needs the name of its job")
            elif (job := _job(jobs, row, mapping, columns, staged.get(row.text("name") or ""))) is None:
                continue
            elif "stage" in columns:
                _add_stage(staged, job, row, jobs.line, "after" in columns)
                jobs.make_room(len(staged))
            else:
                jobs.add(job)
        for name in list(staged):
            _add_staged(jobs, staged.pop(name))
        said = rebuilder.describe()[:1] if has_usage else _describe(mapping)
        trace = jobs.trace(*said)
        jobs.line = table.start.line
        if "submit" in row.bare_numbers:
            _refuse_day_numbers(trace, columns["submit"])
    return trace


def _is_header(cells: Cells) -> bool:
    keys = match_columns(cells)[0].keys()
    is_timed = len(keys) >= 2 and not keys.isdisjoint(("duration", "finish"))
    return (is_timed or (len(keys) >= 3 and 2 * len(keys) > len(cells))) and not any(map(is_numeral, cells))


def _columns_and_rows(jobs: Collector, table: Table) -> tuple[dict[str, Column], Iterator[Cells]]:
    """A row of units under the header belongs to it."""
    rows, titles = table.rows(), table.start.cells
    first = list(islice(rows, 1))
    if first and not re.search("[0-9]", "".join(first[0])):
        joined = [f"{title} {unit}" for title, unit in zip(titles, first[0], strict=False)]
        if with_units := {each.position: each.title for each in match_columns(joined)[0].values() if each.unit}:
            titles, first = [with_units.get(position, title) for position, title in enumerate(titles)], []
    line, jobs.line = jobs.line, table.start.line
    columns = _columns(jobs, titles)
    jobs.line = line
    return columns, chain(first, rows)


def _columns(jobs: Collector, titles: Cells) -> dict[str, Column]:
    columns, others = match_columns(titles)
    missing = [name for name in usual_names() if name not in columns]
    for title in others:
        jobs.note(f"ignored the column {title!r}{did_you_mean(title, missing)}")
    if "submit" not in columns and "start" in columns:
        columns["submit"] = columns.pop("start")
    if "after" in columns and "stage" not in columns:
        raise ValueError(f"{columns['after'].title}: only stages can wait for each other, and there is no stage column")
    if "duration" not in columns and not columns.keys() >= {"submit", "finish"}:
        hint = next(filter(None, (f" for {title!r}" * bool(did_you_mean(title, ["duration"])) for title in others)), "")
        raise ValueError(f"the table needs a column named duration{hint}, or a start and a finish")
    return columns


def _describe(mapping: TableMapping) -> tuple[str, ...]:
    bare = "numbers without a unit are seconds and MB, and a job with no count of tasks has one"
    return bare, describe_mapping("the table may leave sizes out", mapping)


def _job(
    jobs: Collector, row: Row, mapping: TableMapping, columns: dict[str, Column], begun: _Staged | None
) -> Job | None:
    submit, start, finish, duration = map(row.value, ("submit", "start", "finish", "duration"))
    if submit is None and begun:
        submit = begun.job.submit
    if submit is None and "submit" in columns:
        jobs.tally("skipped a row with no submit time")
        return None
    submit = submit or 0
    if min(start or submit, finish or submit) < submit or (finish and start and finish < start):
        raise ValueError("the job starts before it is submitted, or finishes before it starts")
    if duration is None and finish:
        duration = finish - (start or submit)
    count = row.value("tasks")
    if duration is None or count == 0:
        jobs.tally("skipped a row with no duration or no tasks")
        return None
    size = _size(jobs, mapping.task, row.value("memory"), row.value("vcores"), row.value("gpu"))
    am_memory, am_vcores = row.value("am_memory"), row.value("am_vcores")
    queue, user = row.text("queue"), row.text("user")
    return Job(
        name=row.text("name") or f"job{len(jobs) + 1}",
        submit=submit,
        queue=intern(queue or "default") if "queue" in columns else None,
        placed=True,
        user=intern(user or "user"),
        am=_size(jobs, mapping.am or mapping.task, am_memory, am_vcores) if am_memory or am_vcores else mapping.am,
        stages=(Stage(count=count or 1, resources=size, duration=duration),),
        recorded=Recorded(wait=start and start - submit, completion=finish and finish - submit)
        if start or finish
        else None,
    )


def _size(
    jobs: Collector, usual: dict[str, int], memory: int | None, vcores: int | None, gpu: int | None = None
) -> dict[str, int]:
    if memory is not None and vcores is not None and len(usual) == 2 and gpu is None:
        return jobs.size(memory, vcores)
    given = {kind: amount for kind, amount in ((MEMORY, memory), (VCORES, vcores), ("gpu", gpu)) if amount is not None}
    return jobs.size(**{MEMORY: 0, VCORES: 0} | usual | given)


def _add_stage(staged: dict[str, _Staged], job: Job, row: Row, line: int, has_after: bool) -> None:
    after = tuple(filter(None, map(str.strip, re.split("[,;|]", row.text("after") or "")))) if has_after else None
    begun = staged.setdefault(job.name, _Staged(line, job, []))
    begun.stages.append(replace(job.stages[0], name=row.text("stage"), after=after))
    if job.recorded and job.recorded.completion and begun.job.recorded:
        completion = max(job.submit + job.recorded.completion - begun.job.submit, begun.job.recorded.completion or 0)
        begun.job = replace(begun.job, recorded=replace(begun.job.recorded, completion=completion))


def _add_staged(jobs: Collector, staged: _Staged) -> None:
    jobs.line = staged.line
    jobs.add(replace(staged.job, stages=tuple(staged.stages)))


def _add_usage(jobs: Collector, row: Row, rebuilder: Rebuilder) -> None:
    """A row of the ResourceManager's records, as in a dump that was flattened."""
    submit, finish = row.value("submit"), row.value("finish")
    if submit is not None and not finish and (duration := row.value("duration")):
        finish = submit + duration
    if submit is None or not finish:
        jobs.tally("skipped a row with no submit time or no finish")
        return
    usage = AppUsage(
        name=row.text("name") or f"job{len(jobs) + 1}",
        user=row.text("user") or "",
        queue=row.text("queue") or "",
        submitted=submit,
        launched=row.value("start"),
        ended=finish,
        memory_seconds=row.value("memory_seconds") or 0,
        vcore_seconds=row.value("vcore_seconds") or 0,
    )
    rebuilder.add(usage)


def _refuse_day_numbers(trace: Trace, column: Column) -> None:
    """What a spreadsheet writes for dates that have lost their format."""
    first, last = (pick(job.submit for job in trace.workload.jobs) for pick in (min, max))
    if first in _SPREADSHEET_DAYS and last - first < 366_000:
        cause = "these look like a spreadsheet's day numbers: format them as dates"
        raise ValueError(f"{column.title}: {cause}, or name the column '{column.title} (s)' if they are seconds")
