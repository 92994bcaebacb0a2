"""The database, by subject."""

from yarnsim.store.claims import Claims
from yarnsim.store.commands import Commands
from yarnsim.store.database import open_database
from yarnsim.store.results import Results
from yarnsim.store.runs import Runs
from yarnsim.store.scripts import Scripts
from yarnsim.store.tasks import Tasks


class Store:
    def __init__(self, address: str | None = None) -> None:
        self.engine = open_database(address)
        self.runs = Runs(self.engine)
        self.commands = Commands(self.engine)
        self.results = Results(self.engine)
        self.claims = Claims(self.engine)
        self.tasks = Tasks(self.engine)
        self.scripts = Scripts(self.engine)

    def disconnect(self) -> None:
        """Must precede a fork: two processes on one connection corrupt it. The next query connects again."""
        self.engine.dispose()
