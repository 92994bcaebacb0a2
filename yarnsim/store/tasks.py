"""Work that is too costly to do in a web worker: questions that a request waits for, and studies that take longer.

A task's key is the fingerprint of what is asked, so those who ask the same thing share one answer.
"""

import time
from collections.abc import Collection
from contextlib import suppress
from typing import Any, Final, Literal

from msgspec import Struct
from sqlalchemy import ColumnElement, Engine, case, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from yarnsim.store.database import LEASE_SECONDS, NotFound
from yarnsim.store.packing import fingerprint
from yarnsim.store.tables import tasks

Kind = Literal["question", "comparison", "sweep"]
# `refused`: the input was at fault. `failed`: we were.
TaskState = Literal["queued", "running", "finished", "refused", "failed", "cancelled"]

QUESTIONS: Final[tuple[Kind, ...]] = ("question",)
STUDIES: Final[tuple[Kind, ...]] = ("comparison", "sweep")

_KEPT_SECONDS: Final = {"question": 600, "comparison": 7 * 86_400}  # a sweep stays until it is deleted
_OPEN: Final = ("queued", "running")
_STOPPED: Final = ("refused", "failed", "cancelled")


class TaskInfo(Struct, frozen=True):
    """`done` and `total` count the runs of a study."""

    key: str
    title: str
    created: float
    state: TaskState
    error: str
    done: int
    total: int

    @property
    def is_open(self) -> bool:
        return self.state in _OPEN


_INFO: Final = select(*tasks.c[TaskInfo.__struct_fields__])


class Tasks:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def submit(self, question: bytes, kind: Kind = "question", title: str = "") -> str:
        """What was asked before and went wrong is tried again."""
        key = fingerprint(question)
        with suppress(IntegrityError), self._engine.begin() as connection:
            state = connection.execute(select(tasks.c.state).where(tasks.c.key == key)).scalar()
            if state is None or state in _STOPPED:
                connection.execute(delete(tasks).where(tasks.c.key == key, tasks.c.state == state))
                task = {"key": key, "kind": kind, "title": title, "created": time.time(), "question": question}
                connection.execute(insert(tasks).values(task | {"state": "queued"}))
        return key

    def get(self, key: str, kinds: Collection[Kind] = QUESTIONS + STUDIES) -> TaskInfo:
        with self._engine.connect() as connection:
            row = connection.execute(_INFO.where(tasks.c.key == key, tasks.c.kind.in_(kinds))).first()
        if row is None:
            raise _missing(key)
        return TaskInfo(*row)

    def newest(self, kind: Kind, limit: int) -> list[TaskInfo]:
        query = _INFO.where(tasks.c.kind == kind).order_by(tasks.c.created.desc()).limit(limit)
        with self._engine.connect() as connection:
            return [TaskInfo(*row) for row in connection.execute(query)]

    def question(self, key: str) -> bytes:
        return self._stored(key, tasks.c.question)

    def answer(self, key: str) -> bytes:
        return self._stored(key, tasks.c.answer)

    def cancel(self, key: str) -> None:
        self._change((tasks.c.key == key) & tasks.c.state.in_(_OPEN), state="cancelled")

    def retry(self, key: str) -> None:
        self._change((tasks.c.key == key) & tasks.c.state.in_(_STOPPED), state="queued", error="", done=0)

    def delete(self, key: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(delete(tasks).where(tasks.c.key == key))

    def take_next(self, kinds: Collection[Kind], besides: Collection[str]) -> str | None:
        """`besides`: those whose last process has not quite ended."""
        waiting = select(tasks.c.key).where(tasks.c.state == "queued", tasks.c.kind.in_(kinds))
        with self._engine.connect() as connection:
            key = connection.scalar(waiting.where(tasks.c.key.not_in(besides)).order_by(tasks.c.created).limit(1))
        is_free = (tasks.c.key == key) & (tasks.c.state == "queued")
        is_taken = key is not None and self._change(is_free, state="running", lease=time.time() + LEASE_SECONDS)
        return key if is_taken else None

    def renew(self, keys: Collection[str]) -> set[str]:
        """Returns those that are still wanted."""
        renewal = update(tasks).where(tasks.c.key.in_(keys), tasks.c.state == "running")
        with self._engine.begin() as connection:
            return set(connection.scalars(renewal.values(lease=time.time() + LEASE_SECONDS).returning(tasks.c.key)))

    def note_progress(self, key: str, done: int, total: int) -> None:
        self._change(_is_running(key), done=done, total=total)

    def finish(self, key: str, state: TaskState, error: str = "", answer: bytes | None = None) -> None:
        # An upload is not kept once it has been read.
        question = case((tasks.c.kind == "question", None), else_=tasks.c.question)
        self._change(_is_running(key), state=state, error=error, answer=answer, question=question)

    def release(self, key: str) -> None:
        self._release(_is_running(key))

    def tidy(self) -> None:
        self._release((tasks.c.state == "running") & (tasks.c.lease < time.time()))
        with self._engine.begin() as connection:
            for kind, seconds in _KEPT_SECONDS.items():
                connection.execute(delete(tasks).where(tasks.c.kind == kind, tasks.c.created < time.time() - seconds))

    def _release(self, which: ColumnElement[bool]) -> None:
        """A study starts again. A question does not, as whoever asked it has lost the connection."""
        self._change(which & tasks.c.kind.in_(STUDIES), state="queued", done=0)
        self._change(which, state="failed", error="the server stopped meanwhile; try again", question=None)

    def _change(self, which: ColumnElement[bool], **values: Any) -> bool:
        with self._engine.begin() as connection:
            return connection.execute(update(tasks).where(which).values(values)).rowcount > 0

    def _stored(self, key: str, column: ColumnElement[bytes]) -> bytes:
        with self._engine.connect() as connection:
            stored = connection.scalar(select(column).where(tasks.c.key == key))
        if stored is None:
            raise _missing(key)
        return stored


def _is_running(key: str) -> ColumnElement[bool]:
    return (tasks.c.key == key) & (tasks.c.state == "running")


def _missing(key: str) -> NotFound:
    return NotFound(f"there is no result {key}; it may have been deleted")
