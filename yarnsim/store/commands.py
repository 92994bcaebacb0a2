"""What viewers do to a run while it plays. The steps that it has applied are part of its stored form."""

from typing import Final, Literal

from msgspec import Struct
from sqlalchemy import func, insert, select

from yarnsim.model.steps import AnyStep
from yarnsim.store.packing import pack, unpack
from yarnsim.store.queries import Queries, found
from yarnsim.store.runs import give_order
from yarnsim.store.tables import commands

_IS_INJECTION: Final = (commands.c.state == "applied") & commands.c.step.is_not(None)


class Outcome(Struct, frozen=True):
    id: int
    state: Literal["pending", "applied", "refused"]
    t: int | None = None
    error: str = ""


class Injection(Struct, frozen=True):
    """A step that was applied once everything up to time `t` had been played."""

    t: int
    step: AnyStep


class Commands(Queries):
    def inject(self, run_id: int, step: AnyStep) -> int:
        return self._add(run_id, pack(step))

    def step_one_heartbeat(self, run_id: int) -> int:
        return self._add(run_id, None, paused=True)

    def outcome(self, run_id: int, command_id: int) -> Outcome:
        query = select(*commands.c[Outcome.__struct_fields__]).where(commands.c.id == command_id)
        return Outcome(*found(self._row(query), f"run {run_id}"))

    def pending(self, run_id: int) -> list[tuple[int, AnyStep | None]]:
        """In order of arrival. None stands for one heartbeat."""
        query = select(*commands.c["id", "step"]).where(commands.c.run_id == run_id, commands.c.state == "pending")
        rows = self._rows(query.order_by(commands.c.id))
        return [(command_id, step and unpack(step, AnyStep)) for command_id, step in rows]

    def injections(self, run_id: int) -> list[Injection]:
        query = select(*commands.c["t", "step"]).where(commands.c.run_id == run_id, _IS_INJECTION)
        return [Injection(t, unpack(step, AnyStep)) for t, step in self._rows(query.order_by(commands.c.id))]

    def count_injections(self, run_id: int, t: int) -> int:
        query = select(func.count()).where(commands.c.run_id == run_id, _IS_INJECTION, commands.c.t <= t)
        return int(self._value(query))

    def _add(self, run_id: int, step: bytes | None, **controls: bool) -> int:
        with self._engine.begin() as connection:
            give_order(connection, run_id, **controls)  # this locks the run, so ids are in order of arrival
            command = insert(commands).values(run_id=run_id, step=step, state="pending")
            command_id: int = connection.execute(command.returning(commands.c.id)).scalar_one()
        return command_id
