"""Work that a request waits for, but that is too costly to do in a web worker.

A task's key is the fingerprint of its question, so those who ask the same thing share one answer. Its `body` holds
the question until it is replaced by the answer.
"""

import time
from collections.abc import Collection
from contextlib import suppress
from typing import Final, Literal, NamedTuple

from sqlalchemy import ColumnElement, Engine, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from yarnsim.store.database import LEASE_SECONDS
from yarnsim.store.packing import fingerprint
from yarnsim.store.tables import tasks

_KEPT_SECONDS: Final = 600

# `refused`: the input was at fault. `failed`: we were.
TaskState = Literal["queued", "active", "done", "refused", "failed"]


class TaskResult(NamedTuple):
    state: TaskState
    error: str
    answer: bytes | None


class Tasks:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def submit(self, question: bytes) -> str:
        key = fingerprint(question)
        with suppress(IntegrityError), self._engine.begin() as connection:
            state = connection.execute(select(tasks.c.state).where(tasks.c.key == key)).scalar()
            if state in (None, "refused", "failed"):
                connection.execute(delete(tasks).where(tasks.c.key == key, tasks.c.state == state))
                connection.execute(insert(tasks).values(key=key, created=time.time(), state="queued", body=question))
        return key

    def result(self, key: str) -> TaskResult | None:
        """None while it is still to be done."""
        query = select(*tasks.c["state", "error", "body"]).where(tasks.c.key == key, ~_is_open())
        with self._engine.connect() as connection:
            row = connection.execute(query).first()
        return None if row is None else TaskResult(*row)

    def take_next(self) -> str | None:
        waiting = select(tasks.c.key).where(tasks.c.state == "queued").order_by(tasks.c.created)
        with self._engine.begin() as connection:
            key: str | None = connection.execute(waiting.limit(1)).scalar()
            if key is None:
                return None
            take = update(tasks).where(tasks.c.key == key, tasks.c.state == "queued")
            taken = connection.execute(take.values(state="active", lease=time.time() + LEASE_SECONDS)).rowcount
        return key if taken else None

    def question(self, key: str) -> bytes:
        with self._engine.connect() as connection:
            question: bytes = connection.execute(select(tasks.c.body).where(tasks.c.key == key)).scalar_one()
        return question

    def renew(self, keys: Collection[str]) -> None:
        with self._engine.begin() as connection:
            connection.execute(update(tasks).where(tasks.c.key.in_(keys)).values(lease=time.time() + LEASE_SECONDS))

    def finish(self, key: str, result: TaskResult) -> None:
        self._finish(tasks.c.key == key, result)

    def tidy(self) -> None:
        self._finish(tasks.c.lease < time.time(), TaskResult("failed", "the server stopped meanwhile; try again", None))
        with self._engine.begin() as connection:
            connection.execute(delete(tasks).where(tasks.c.created < time.time() - _KEPT_SECONDS))

    def _finish(self, which: ColumnElement[bool], result: TaskResult) -> None:
        with self._engine.begin() as connection:
            change = update(tasks).where(which, tasks.c.state == "active")
            connection.execute(change.values(state=result.state, error=result.error, body=result.answer))


def _is_open() -> ColumnElement[bool]:
    return tasks.c.state.in_(("queued", "active"))
