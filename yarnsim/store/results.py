"""What a run has produced: its samples, its latest snapshot, and at its end a summary."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Final

from msgspec import Struct, msgpack, structs
from sqlalchemy import ColumnElement, Connection, bindparam, case, delete, func, insert, select, update

from yarnsim.analysis.samples import Sample, thinned
from yarnsim.analysis.snapshot import Snapshot
from yarnsim.analysis.summary import Summary
from yarnsim.model.limits import MAX_TIME
from yarnsim.store.commands import Outcome
from yarnsim.store.packing import pack, unpack
from yarnsim.store.queries import AnyRow, Queries
from yarnsim.store.runs import NewRun, insert_run
from yarnsim.store.tables import commands, runs, samples, snapshots

# Every viewer asks these several times a second, and building a query takes longer than answering it.
_OF_RUN: Final = samples.c.run_id == bindparam("run_id")
_EDGE: Final = select(func.max(samples.c.t)).where(_OF_RUN, samples.c.t <= bindparam("since")).correlate(None)
_IN_SPAN: Final = samples.c.t.between(func.coalesce(_EDGE.scalar_subquery(), 0), bindparam("until"))
_TIMES: Final = select(samples.c.t).where(_OF_RUN, _IN_SPAN).order_by(samples.c.t)
_SAMPLES_AT: Final = select(samples).where(_OF_RUN, samples.c.t.in_(bindparam("times"))).order_by(samples.c.t)


class Progress(Struct, frozen=True, kw_only=True):
    """The columns of a run that say how far it has come."""

    now: int
    progress: float
    tradeoff: float
    apps: int
    finished: int
    containers: int
    digest: int
    engine: str


class Report(Struct, frozen=True, kw_only=True):
    """All that is new since the last report. It is stored whole or not at all."""

    progress: Progress
    samples: Sequence[Sample] = ()
    dropped: Sequence[int] = ()  # the times of stored samples that make room
    outcomes: Sequence[Outcome] = ()
    snapshot: Snapshot | None = None
    summary: Summary | None = None  # ends the run


def write_report(connection: Connection, run_id: int, report: Report, allowed: ColumnElement[bool]) -> bool:
    """False, with nothing written, if the run's row does not meet `allowed`."""
    bodies = {"body": report.snapshot, "summary": report.summary}
    packed = {column: pack(value) for column, value in bodies.items() if value is not None}
    changes: dict[str, Any] = structs.asdict(report.progress)
    changes["crashes"] = case((runs.c.now < report.progress.now, 0), else_=runs.c.crashes)
    if packed:
        changes["revision"] = runs.c.revision + 1
    if report.summary is not None:
        changes["state"] = "finished"
    if not connection.execute(update(runs).where(runs.c.id == run_id, allowed).values(changes)).rowcount:
        return False
    if packed:
        connection.execute(update(snapshots).where(snapshots.c.run_id == run_id).values(packed))
    if report.samples:
        connection.execute(insert(samples), [_sample_row(run_id, sample) for sample in report.samples])
    if report.dropped:
        connection.execute(delete(samples).where(samples.c.run_id == run_id, samples.c.t.in_(report.dropped)))
    for outcome in report.outcomes:
        connection.execute(update(commands).where(commands.c.id == outcome.id).values(structs.asdict(outcome)))
    return True


class Results(Queries):
    def add_finished(self, new: NewRun, report: Report) -> int:
        with self._engine.begin() as connection:
            run_id = insert_run(connection, new)
            write_report(connection, run_id, report, runs.c.id == run_id)
        return run_id

    def snapshot(self, run_id: int) -> Snapshot | None:
        snapshot: Snapshot | None = self._part(run_id, snapshots.c.body, Snapshot)
        return snapshot

    def summary(self, run_id: int) -> Summary | None:
        summary: Summary | None = self._part(run_id, snapshots.c.summary, Summary)
        return summary

    def sample_times(self, run_id: int) -> list[int]:
        with self._engine.connect() as connection:
            return _sample_times(connection, run_id, 0, None)

    def samples(self, run_id: int, most: int, since: int = 0, until: int | None = None) -> list[Sample]:
        with self._engine.connect() as connection:
            times = thinned(_sample_times(connection, run_id, since, until), most)
            return [_sample(row) for row in connection.execute(_SAMPLES_AT, {"run_id": run_id, "times": times})]

    def sample_at(self, run_id: int, t: int) -> Sample | None:
        """The last sample that is not after `t`."""
        query = select(samples).where(samples.c.run_id == run_id, samples.c.t <= t).order_by(samples.c.t.desc())
        row = self._row(query.limit(1))
        return None if row is None else _sample(row)

    def _part(self, run_id: int, column: ColumnElement[bytes], kind: type) -> Any:
        packed = self._value(select(column).where(snapshots.c.run_id == run_id))
        return None if packed is None else unpack(packed, kind)


def _sample_times(connection: Connection, run_id: int, since: int, until: int | None) -> list[int]:
    """They begin with the last sample that is not after `since`, so that a chart is full up to its edge."""
    span = {"run_id": run_id, "since": since, "until": MAX_TIME if until is None else until}
    return list(connection.scalars(_TIMES, span))


# Most samples have the same queues as the one before, so their names are packed and unpacked once.
@lru_cache(maxsize=4)
def _pack_names(names: tuple[str, ...]) -> bytes:
    return pack(names)


@lru_cache(maxsize=32)
def _unpack_names(packed: bytes) -> tuple[str, ...]:
    return tuple(unpack(packed, list[str]))


def _sample_row(run_id: int, sample: Sample) -> dict[str, object]:
    body = msgpack.encode(structs.replace(sample, queues=()))
    return {"run_id": run_id, "t": sample.t, "queues": _pack_names(sample.queues), "body": body}


def _sample(row: AnyRow) -> Sample:
    return structs.replace(msgpack.decode(row.body, type=Sample), queues=_unpack_names(row.queues))
