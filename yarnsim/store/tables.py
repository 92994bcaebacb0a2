"""The tables. A change here needs a revision in migrations/versions, and REVISION set to it."""

from typing import Any, Final

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

REVISION: Final = "1"

metadata: Final = MetaData()


class Prose(TypeDecorator[str]):
    """Text that may quote a user's file. PostgreSQL cannot store the character NUL."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else value.replace("\0", "\ufffd")


def _required(name: str, kind: Any, default: object = None, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, default=default, **options)


def _of_run(**options: Any) -> Column[int]:
    return Column("run_id", Integer, ForeignKey("runs.id", ondelete="CASCADE"), nullable=False, **options)


runs: Final = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("name", Prose),
    _required("created", Double),
    _required("state", Text, index=True),
    _required("error", Prose, ""),
    _required("engine", Text, ""),
    _required("is_demo", Boolean, False),
    Column("forked_from", Integer),
    # What the viewers ask for. `orders` counts their requests, so that none is missed while a run is put aside.
    _required("paused", Boolean, False),
    Column("speed", Double),
    _required("orders", Integer, 0),
    # Whose turn it is to write. A process whose attempt is over can change nothing.
    _required("attempt", Integer, 0),
    _required("crashes", Integer, 0),
    _required("lease", Double, 0),
    # How far it has come.
    _required("now", BigInteger, 0),
    _required("horizon", BigInteger),
    _required("progress", Double, 0),
    _required("tradeoff", Double),
    _required("apps", Integer, 0),
    _required("finished", Integer, 0),
    _required("containers", BigInteger, 0),
    _required("digest", BigInteger, 0),
    _required("revision", Integer, 0),
    sqlite_autoincrement=True,  # a shared link never leads to another run
)

scenarios: Final = Table(
    "scenarios",
    metadata,
    _of_run(primary_key=True),
    _required("fingerprint", Text, index=True),
    _required("body", LargeBinary),
    _required("assumptions", LargeBinary),
)

commands: Final = Table(
    "commands",
    metadata,
    Column("id", Integer, primary_key=True),
    _of_run(index=True),
    Column("step", LargeBinary),
    _required("state", Text),
    Column("t", BigInteger),
    _required("error", Prose, ""),
    sqlite_autoincrement=True,
)

samples: Final = Table(
    "samples",
    metadata,
    _of_run(primary_key=True),
    Column("t", BigInteger, primary_key=True, autoincrement=False),
    _required("queues", LargeBinary),
    _required("body", LargeBinary),
)

snapshots: Final = Table(
    "snapshots",
    metadata,
    _of_run(primary_key=True),
    Column("summary", LargeBinary),
    Column("body", LargeBinary),
)

tasks: Final = Table(
    "tasks",
    metadata,
    Column("key", Text, primary_key=True),
    _required("kind", Text),
    _required("title", Prose),
    _required("created", Double),
    _required("state", Text, index=True),
    _required("lease", Double, 0),
    _required("error", Prose, ""),
    _required("done", Integer, 0),
    _required("total", Integer, 0),
    Column("question", LargeBinary),
    Column("answer", LargeBinary),
)

queue_versions: Final = Table(
    "queue_versions",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("path", Prose, index=True),
    _required("created", Double),
    _required("note", Prose),
    _required("content", LargeBinary),
    sqlite_autoincrement=True,
)

scripts: Final = Table(
    "scripts",
    metadata,
    Column("key", Text, primary_key=True),
    _required("created", Double),
    _required("name", Prose),
    _required("body", LargeBinary),
)
