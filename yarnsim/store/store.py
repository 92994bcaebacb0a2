"""The database, by subject."""

from typing import Final

from sqlalchemy import select, union_all

from yarnsim.store.claims import Claims
from yarnsim.store.commands import Commands
from yarnsim.store.database import open_database
from yarnsim.store.results import Results
from yarnsim.store.runs import Runs
from yarnsim.store.scripts import Scripts
from yarnsim.store.tables import runs, tasks
from yarnsim.store.tasks import Tasks

_WAITING: Final = union_all(*(select(table.c.state).where(table.c.state == "queued") for table in (runs, tasks)))
_ANY_WAITING: Final = _WAITING.limit(1)


class Store:
    def __init__(self, address: str | None = None) -> None:
        self.engine = open_database(address)
        self.runs = Runs(self.engine)
        self.commands = Commands(self.engine)
        self.results = Results(self.engine)
        self.claims = Claims(self.engine)
        self.tasks = Tasks(self.engine)
        self.scripts = Scripts(self.engine)

    def has_waiting_work(self) -> bool:
        """One cheap look, as a supervisor takes many a second."""
        with self.engine.connect() as connection:
            return connection.execute(_ANY_WAITING).first() is not None

    def disconnect(self) -> None:
        """Must precede a fork: two processes on one connection corrupt it. The next query connects again."""
        self.engine.dispose()
