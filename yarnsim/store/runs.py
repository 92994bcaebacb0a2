"""Runs as their viewers see them: create, list, steer, fork and delete. `claims` is the side of those who play them."""

import time
from collections.abc import Sequence
from typing import Any, Final, Literal

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Row, case, delete, func, insert, literal, select, update

from yarnsim.analysis.samples import horizon
from yarnsim.model.limits import MAX_WAITING_RUNS
from yarnsim.model.scenario import Scenario
from yarnsim.model.steps import SetTradeoff
from yarnsim.store.database import Conflict
from yarnsim.store.packing import fingerprint, pack, unpack
from yarnsim.store.queries import Queries, found
from yarnsim.store.tables import commands, runs, samples, scenarios, snapshots

# As stored. `active` has a process; `parked` is paused, and has given its process up.
QUEUED: Final = "queued"
ACTIVE: Final = "active"
PARKED: Final = "parked"
OPEN_STATES: Final = (QUEUED, ACTIVE, PARKED)

Status = Literal["queued", "running", "paused", "finished", "failed", "cancelled", "interrupted"]


class RunInfo(Struct, frozen=True, kw_only=True):
    """A run. Times are virtual milliseconds, except `created`, which is Unix seconds."""

    id: int
    name: str
    created: float
    status: Status
    error: str
    is_open: bool  # it can still be played and changed
    is_demo: bool
    forked_from: int | None
    paused: bool
    speed: float | None  # virtual seconds per second; None: as fast as it goes
    now: int
    horizon: int
    progress: float
    tradeoff: float
    apps: int
    finished: int
    containers: int
    engine: str
    digest: int
    revision: int  # of its snapshot; 0 before the first


class NewRun(Struct, frozen=True, kw_only=True):
    name: str
    scenario: Scenario
    assumptions: tuple[str, ...] = ()
    speed: float | None = None
    start: int = 0  # the time up to which it plays at full speed first
    is_demo: bool = False


def insert_run(connection: Connection, new: NewRun) -> int:
    first = new.scenario.steps[0] if new.scenario.steps else None
    values = {
        "name": new.name,
        "created": time.time(),
        "state": QUEUED,
        "speed": new.speed,
        "is_demo": new.is_demo,
        "now": new.start,
        "horizon": horizon(new.scenario),
        "tradeoff": first.value if isinstance(first, SetTradeoff) else new.scenario.config.tradeoff,
    }
    run_id: int = connection.execute(insert(runs).values(values).returning(runs.c.id)).scalar_one()
    body = pack(new.scenario)
    stored = {"run_id": run_id, "fingerprint": fingerprint(body), "body": body, "assumptions": pack(new.assumptions)}
    connection.execute(insert(scenarios).values(stored))
    connection.execute(insert(snapshots).values(run_id=run_id))
    return run_id


def give_order(connection: Connection, run_id: int, **changes: Any) -> None:
    """Changes an open run, and has it played again if it was parked."""
    woken = case((runs.c.state == PARKED, QUEUED), else_=runs.c.state)
    change = update(runs).where(runs.c.id == run_id, runs.c.state.in_(OPEN_STATES))
    if not connection.execute(change.values({"state": woken, "orders": runs.c.orders + 1} | changes)).rowcount:
        raise Conflict(f"run {run_id} is {_get(connection, run_id).status}: fork it to carry on from any moment")


class Runs(Queries):
    def create(self, new_runs: Sequence[NewRun]) -> list[int]:
        with self._engine.begin() as connection:
            _check_room(connection, len(new_runs))
            return [insert_run(connection, new) for new in new_runs]

    def fork(self, run_id: int, t: int, name: str, speed: float | None, paused: bool) -> int:
        """A new run with the same past up to `t`, and the same steps still to come."""
        with self._engine.begin() as connection:
            _check_room(connection, 1)
            parent = _get(connection, run_id)
            inherited = {"horizon": parent.horizon, "tradeoff": parent.tradeoff, "engine": parent.engine}
            own = {"name": name, "created": time.time(), "state": QUEUED, "speed": speed, "paused": paused}
            t = min(t, parent.now)
            fork = insert(runs).values(inherited | own | {"now": t, "forked_from": run_id})
            fork_id: int = connection.execute(fork.returning(runs.c.id)).scalar_one()
            for table, past, order in (
                (scenarios, literal(True), scenarios.c.run_id),
                (samples, samples.c.t <= t, samples.c.t),
                (commands, (commands.c.state == "applied") & (commands.c.t <= t), commands.c.id),
            ):
                columns = [column for column in table.c if column.name not in ("id", "run_id")]
                rows = select(literal(fork_id), *columns).where(table.c.run_id == run_id, past).order_by(order)
                connection.execute(insert(table).from_select([table.c.run_id, *columns], rows))
            connection.execute(insert(snapshots).values(run_id=fork_id))
        return fork_id

    def get(self, run_id: int) -> RunInfo:
        with self._engine.connect() as connection:
            return _get(connection, run_id)

    def newest(self, limit: int, offset: int = 0) -> list[RunInfo]:
        return self._where(literal(True), limit, offset)

    def demos(self) -> list[RunInfo]:
        return self._where(runs.c.is_demo)

    def live(self) -> list[RunInfo]:
        """The open runs that are played at a pace for people to watch, newest first."""
        return self._where(runs.c.state.in_(OPEN_STATES) & runs.c.speed.is_not(None))

    def with_scenario(self, scenario: Scenario) -> list[RunInfo]:
        same = select(scenarios.c.run_id).where(scenarios.c.fingerprint == fingerprint(pack(scenario)))
        return self._where(runs.c.id.in_(same))

    def scenario(self, run_id: int) -> Scenario:
        scenario: Scenario = unpack(self._stored(run_id, scenarios.c.body), Scenario)
        return scenario

    def assumptions(self, run_id: int) -> tuple[str, ...]:
        return tuple(unpack(self._stored(run_id, scenarios.c.assumptions), list[str]))

    def rename(self, run_id: int, name: str) -> None:
        """A demo that has been given a name is the user's, and is no longer replaced."""
        self._set(run_id, literal(True), name=name, is_demo=False)

    def steer(self, run_id: int, **controls: float | bool | None) -> None:
        """Sets `paused` or `speed`."""
        with self._engine.begin() as connection:
            give_order(connection, run_id, **controls)

    def cancel(self, run_id: int) -> None:
        self._set(run_id, runs.c.state.in_(OPEN_STATES), state="cancelled")

    def resume(self, run_id: int) -> None:
        stopped = runs.c.state.in_(("cancelled", "interrupted"))
        self._set(run_id, stopped, state=QUEUED, crashes=0, error="", paused=False)

    def delete(self, run_id: int) -> None:
        found(self._value(delete(runs).where(runs.c.id == run_id).returning(runs.c.id)), f"run {run_id}")

    def _set(self, run_id: int, condition: ColumnElement[bool], **values: Any) -> None:
        if not self._change(update(runs).where(runs.c.id == run_id, condition).values(values)):
            raise Conflict(f"run {run_id} is {self.get(run_id).status}")

    def _where(self, condition: ColumnElement[bool], limit: int | None = None, offset: int = 0) -> list[RunInfo]:
        query = select(runs).where(condition).order_by(runs.c.id.desc()).limit(limit).offset(offset)
        return [_info(row) for row in self._rows(query)]

    def _stored(self, run_id: int, column: ColumnElement[bytes]) -> bytes:
        stored: bytes = found(self._value(select(column).where(scenarios.c.run_id == run_id)), f"run {run_id}")
        return stored


def _check_room(connection: Connection, wanted: int) -> None:
    waiting = connection.execute(select(func.count()).where(runs.c.state == QUEUED)).scalar_one()
    if waiting + wanted > MAX_WAITING_RUNS:
        raise Conflict(f"at most {MAX_WAITING_RUNS} runs can wait for their turn, and {waiting} do")


def _get(connection: Connection, run_id: int) -> RunInfo:
    return _info(found(connection.execute(select(runs).where(runs.c.id == run_id)).first(), f"run {run_id}"))


def _info(row: Row[Any]) -> RunInfo:
    status = row.state
    if row.state == ACTIVE and row.lease < time.time():
        status = "interrupted"
    elif row.state in OPEN_STATES and row.paused and row.revision:
        status = "paused"
    elif row.state in (ACTIVE, PARKED):
        status = "running"
    known: dict[str, Any] = row._asdict() | {"status": status, "is_open": row.state in OPEN_STATES}
    return RunInfo(**{name: known[name] for name in RunInfo.__struct_fields__})
