"""Who may play a run.

A supervisor claims a run and keeps renewing its lease. Each claim is a new attempt, and only the latest attempt can
write, so a process that was thought dead does no harm when it turns out not to be.
"""

import time
from collections.abc import Collection
from typing import Any, Final, NamedTuple

from sqlalchemy import ColumnElement, case, select, tuple_, update

from yarnsim.store.database import new_lease
from yarnsim.store.queries import Queries
from yarnsim.store.results import Report, write_report
from yarnsim.store.runs import ACTIVE, PARKED, QUEUED
from yarnsim.store.tables import runs

_MOST_CRASHES: Final = 3  # in a row, without progress in between


class Claim(NamedTuple):
    run_id: int
    attempt: int


class Controls(NamedTuple):
    paused: bool
    speed: float | None
    orders: int


class ClaimLost(Exception):
    """The run was cancelled, deleted or handed to another process."""


class Claims(Queries):
    def take_next(self) -> Claim | None:
        """Runs that somebody watches go before those at full speed."""
        waiting = select(runs.c.id).where(runs.c.state == QUEUED).order_by(runs.c.speed.is_(None), runs.c.id)
        if (run_id := self._value(waiting.limit(1))) is None:
            return None
        take = update(runs).where(runs.c.id == run_id, runs.c.state == QUEUED)
        take = take.values(state=ACTIVE, attempt=runs.c.attempt + 1, lease=new_lease())
        attempt = self._value(take.returning(runs.c.attempt))
        return None if attempt is None else Claim(run_id, attempt)

    def renew(self, claims: Collection[Claim]) -> set[Claim]:
        """Returns those that still hold."""
        renewal = update(runs).where(runs.c.state == ACTIVE, tuple_(runs.c.id, runs.c.attempt).in_(claims))
        held = self._rows(renewal.values(lease=new_lease()).returning(runs.c.id, runs.c.attempt))
        return {Claim(*row) for row in held}

    def controls(self, claim: Claim) -> Controls:
        row = self._row(select(*runs.c[Controls._fields]).where(_holds(claim)))
        if row is None:
            raise ClaimLost
        return Controls(*row)

    def report(self, claim: Claim, report: Report) -> None:
        with self._engine.begin() as connection:
            if not write_report(connection, claim.run_id, report, _holds(claim)):
                raise ClaimLost

    def park(self, claim: Claim, orders: int) -> bool:
        """Gives up a paused run, unless there are orders beyond those that were seen."""
        return self._set(_holds(claim) & (runs.c.orders == orders), state=PARKED)

    def release(self, claim: Claim) -> None:
        self._set(_holds(claim), state=QUEUED)

    def fail(self, claim: Claim, error: str) -> None:
        self._set(_holds(claim), state="failed", error=error)

    def note_crash(self, claim: Claim, cause: str) -> None:
        self._retry(_holds(claim), cause)

    def recover_abandoned(self) -> None:
        self._retry((runs.c.state == ACTIVE) & (runs.c.lease < time.time()), "the server that played it stopped")

    def _retry(self, which: ColumnElement[bool], cause: str) -> None:
        gives_up = runs.c.crashes + 1 >= _MOST_CRASHES
        state = case((gives_up, "interrupted"), else_=QUEUED)
        error = case((gives_up, f"{cause}, {_MOST_CRASHES} times in a row"), else_="")
        self._set(which, state=state, error=error, crashes=runs.c.crashes + 1)

    def _set(self, which: ColumnElement[bool], **values: Any) -> bool:
        return self._change(update(runs).where(which).values(values))


def _holds(claim: Claim) -> ColumnElement[bool]:
    return (runs.c.id == claim.run_id) & (runs.c.attempt == claim.attempt) & (runs.c.state == ACTIVE)
