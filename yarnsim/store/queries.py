"""The base of each subject of the store: statements that are a transaction to themselves."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Delete, Engine, Executable, Row, Update

from yarnsim.store.database import NotFound

AnyRow = Row[*tuple[Any, ...]]


class Queries:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def _rows(self, statement: Executable) -> Sequence[AnyRow]:
        with self._engine.begin() as connection:
            return connection.execute(statement).all()

    def _row(self, statement: Executable) -> AnyRow | None:
        return next(iter(self._rows(statement)), None)

    def _value(self, statement: Executable) -> Any:
        row = self._row(statement)
        return None if row is None else row[0]

    def _change(self, statement: Update | Delete) -> bool:
        """Whether it met any row."""
        with self._engine.begin() as connection:
            return connection.execute(statement).rowcount > 0


def found[T](value: T | None, what: str) -> T:
    if value is None:
        raise NotFound(f"there is no {what}; it may have been deleted")
    return value
