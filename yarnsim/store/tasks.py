"""Work that is too costly to do in a web worker: questions that a request waits for, and studies that take longer.

A task's key is the fingerprint of what is asked, so those who ask the same thing share one answer.
"""

import time
from collections.abc import Collection
from contextlib import suppress
from typing import Any, Final, Literal

from msgspec import Struct
from sqlalchemy import ColumnElement, case, delete, insert, select, update
from sqlalchemy.exc import IntegrityError

from yarnsim.store.database import new_lease
from yarnsim.store.packing import fingerprint
from yarnsim.store.queries import Queries, found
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


class Tasks(Queries):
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
        row = self._row(_INFO.where(tasks.c.key == key, tasks.c.kind.in_(kinds)))
        return TaskInfo(*found(row, f"result {key}"))

    def newest(self, kind: Kind, limit: int) -> list[TaskInfo]:
        query = _INFO.where(tasks.c.kind == kind).order_by(tasks.c.created.desc()).limit(limit)
        return [TaskInfo(*row) for row in self._rows(query)]

    def question(self, key: str) -> bytes:
        return self._stored(key, tasks.c.question)

    def answer(self, key: str) -> bytes:
        return self._stored(key, tasks.c.answer)

    def cancel(self, key: str) -> None:
        self._set((tasks.c.key == key) & tasks.c.state.in_(_OPEN), state="cancelled")

    def retry(self, key: str) -> None:
        self._set((tasks.c.key == key) & tasks.c.state.in_(_STOPPED), state="queued", error="", done=0)

    def delete(self, key: str) -> None:
        self._change(delete(tasks).where(tasks.c.key == key))

    def take_next(self, kinds: Collection[Kind], besides: Collection[str]) -> str | None:
        """`besides`: those whose last process has not quite ended."""
        is_waiting = (tasks.c.state == "queued") & tasks.c.kind.in_(kinds) & tasks.c.key.not_in(besides)
        key: str | None = self._value(select(tasks.c.key).where(is_waiting).order_by(tasks.c.created).limit(1))
        is_taken = key is not None and self._set(is_waiting & (tasks.c.key == key), state="running", lease=new_lease())
        return key if is_taken else None

    def renew(self, keys: Collection[str]) -> set[str]:
        """Returns those that are still wanted."""
        renewal = update(tasks).where(tasks.c.key.in_(keys), tasks.c.state == "running").values(lease=new_lease())
        return {row.key for row in self._rows(renewal.returning(tasks.c.key))}

    def note_progress(self, key: str, done: int, total: int) -> None:
        self._set(_is_running(key), done=done, total=total)

    def finish(self, key: str, state: TaskState, error: str = "", answer: bytes | None = None) -> None:
        # An upload is not kept once it has been read.
        question = case((tasks.c.kind == "question", None), else_=tasks.c.question)
        self._set(_is_running(key), state=state, error=error, answer=answer, question=question)

    def release(self, key: str) -> None:
        self._release(_is_running(key))

    def tidy(self) -> None:
        self._release((tasks.c.state == "running") & (tasks.c.lease < time.time()))
        for kind, seconds in _KEPT_SECONDS.items():
            self._change(delete(tasks).where(tasks.c.kind == kind, tasks.c.created < time.time() - seconds))

    def _release(self, which: ColumnElement[bool]) -> None:
        """A study starts again. A question does not, as whoever asked it has lost the connection."""
        self._set(which & tasks.c.kind.in_(STUDIES), state="queued", done=0)
        self._set(which, state="failed", error="the server stopped meanwhile; try again", question=None)

    def _set(self, which: ColumnElement[bool], **values: Any) -> bool:
        return self._change(update(tasks).where(which).values(values))

    def _stored(self, key: str, column: ColumnElement[bytes]) -> bytes:
        stored: bytes = found(self._value(select(column).where(tasks.c.key == key)), f"result {key}")
        return stored


def _is_running(key: str) -> ColumnElement[bool]:
    return (tasks.c.key == key) & (tasks.c.state == "running")
