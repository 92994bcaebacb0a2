"""Opens the database, and brings its tables up to date."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError
lazy from alembic import command, config, util

from yarnsim.model.errors import InputError
from yarnsim.store.tables import REVISION

_DEFAULT_FILE: Final = "yarnsim.db"
_LEASE_SECONDS: Final = 10.0
_SQLITE_PATIENCE_SECONDS: Final = 15
# Without these, a server that the network has cut off would be waited for a quarter of an hour, or for ever.
_POSTGRESQL_PATIENCE: Final = {
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "tcp_user_timeout": 10_000,
}
_MIGRATION_LOCK: Final = 0x7961726E  # any number that other users of the PostgreSQL database do not take


class NotFound(LookupError):
    """The message names what is missing."""


class Conflict(Exception):
    """The request was fine, but not in the state that things are in now."""


def open_database(address: str | None = None) -> Engine:
    """`address` is an SQLAlchemy URL or the path of an SQLite file. The default is $YARNSIM_DB, or ./yarnsim.db."""
    url = _parse(address or os.environ.get("YARNSIM_DB") or _DEFAULT_FILE)
    try:
        engine = _create_engine(url)
    except ImportError as error:
        hint = "pip install 'yarnsim[postgresql]'"
        raise InputError(f"the driver for {_shown(url)} is missing ({error}); for PostgreSQL, {hint}") from None
    except ArgumentError as error:
        raise InputError(f"cannot open the database {_shown(url)}: {error}") from None
    with explaining(engine, "cannot open the database"), engine.connect() as connection:
        if _revision(connection) != REVISION:
            _migrate(connection)
        if connection.dialect.name == "sqlite":
            _let_readers_pass_writers(connection)
    return engine


def new_lease() -> float:
    """The time at which work that is taken up now counts as abandoned, unless its lease is renewed."""
    return time.time() + _LEASE_SECONDS


@contextmanager
def explaining(engine: Engine, problem: str) -> Iterator[None]:
    """For a command, which cannot wait for the database to come back. Its address follows `problem`."""
    try:
        yield
    except DBAPIError as error:
        raise InputError(f"{problem} {_shown(engine.url)}: {cause_of(error)}") from None


def cause_of(error: DBAPIError) -> str:
    """The database's own words, without the statement."""
    return str(error.orig).partition("\n")[0]


def _shown(url: URL) -> str:
    """`str` hides only a password that stands before the host."""
    return str(url.database if url.get_backend_name() == "sqlite" else url.difference_update_query(["password"]))


def _parse(address: str) -> URL:
    try:
        url = make_url(address) if "://" in address else URL.create("sqlite", database=address)
    except ArgumentError, ValueError:
        raise InputError("the database must be a file name, or a URL such as postgresql://user@host/name") from None
    if url.drivername in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() not in ("sqlite", "postgresql"):
        raise InputError(f"the database must be SQLite or PostgreSQL, not {url.get_backend_name()}")
    if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        raise InputError("several processes share the database, so it cannot be in memory: name a file")
    return url


def _create_engine(url: URL) -> Engine:
    if url.get_backend_name() == "postgresql":
        return create_engine(url, pool_pre_ping=True, connect_args=_POSTGRESQL_PATIENCE)
    # SQLite would open it, and leave read-only files beside it that keep it from being written ever after.
    if os.access(_shown(url), os.F_OK) and not os.access(_shown(url), os.W_OK):
        raise InputError(f"cannot open the database {_shown(url)}: it is read-only")
    engine = create_engine(url, connect_args={"timeout": _SQLITE_PATIENCE_SECONDS})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        for setting in ("synchronous = NORMAL", "foreign_keys = ON"):
            connection.execute(f"PRAGMA {setting}")

    return engine


def _let_readers_pass_writers(connection: Connection) -> None:
    """The file keeps this mode. SQLite does not wait for the lock that switching to it takes, so we do."""
    deadline = time.monotonic() + _SQLITE_PATIENCE_SECONDS
    while True:
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            return
        except DBAPIError as error:
            if cause_of(error) != "database is locked" or time.monotonic() > deadline:
                raise
        time.sleep(0.01)


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.execute(text("SELECT version_num FROM alembic_version")).scalar()


def _migrate(connection: Connection) -> None:
    """In one transaction and one process at a time, so that a crash leaves the old tables or the new."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "yarnsim.store:migrations")
    try:
        command.upgrade(settings, "head")
    except util.CommandError:
        raise InputError(
            f"the database {_shown(connection.engine.url)} was written by a newer yarnsim, or by another program "
            f"(its format is {_revision(connection)}, and this version knows {REVISION}); it was left as it is"
        ) from None
    connection.commit()
