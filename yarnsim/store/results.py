"""What a run has produced: its samples, its latest snapshot, and at its end a summary."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct, msgpack, structs
from sqlalchemy import ColumnElement, Connection, Engine, Row, case, delete, func, insert, select, update

from yarnsim.analysis.samples import Sample, thinned
from yarnsim.analysis.snapshot import Snapshot
from yarnsim.analysis.summary import Summary
from yarnsim.store.commands import Outcome
from yarnsim.store.packing import pack, unpack
from yarnsim.store.runs import NewRun, insert_run
from yarnsim.store.tables import commands, runs, samples, snapshots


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


class Results:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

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

    def sample_times(self, run_id: int, since: int = 0, until: int | None = None) -> list[int]:
        """They begin with the last sample that is not after `since`, so that a chart is full up to its edge."""
        earlier = select(func.max(samples.c.t)).where(samples.c.run_id == run_id, samples.c.t <= since)
        first = func.coalesce(earlier.correlate(None).scalar_subquery(), 0)
        query = select(samples.c.t).where(samples.c.run_id == run_id, samples.c.t >= first).order_by(samples.c.t)
        with self._engine.connect() as connection:
            return list(connection.scalars(query if until is None else query.where(samples.c.t <= until)))

    def samples(self, run_id: int, most: int, since: int = 0, until: int | None = None) -> list[Sample]:
        times = thinned(self.sample_times(run_id, since, until), most)
        query = select(samples).where(samples.c.run_id == run_id, samples.c.t.in_(times)).order_by(samples.c.t)
        with self._engine.connect() as connection:
            return [_sample(row) for row in connection.execute(query)]

    def sample_at(self, run_id: int, t: int) -> Sample | None:
        """The last sample that is not after `t`."""
        query = select(samples).where(samples.c.run_id == run_id, samples.c.t <= t).order_by(samples.c.t.desc())
        with self._engine.connect() as connection:
            row = connection.execute(query.limit(1)).first()
        return None if row is None else _sample(row)

    def _part(self, run_id: int, column: ColumnElement[bytes], kind: type) -> Any:
        with self._engine.connect() as connection:
            packed = connection.execute(select(column).where(snapshots.c.run_id == run_id)).scalar()
        return None if packed is None else unpack(packed, kind)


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


def _sample(row: Row[Any]) -> Sample:
    return structs.replace(msgpack.decode(row.body, type=Sample), queues=_unpack_names(row.queues))
