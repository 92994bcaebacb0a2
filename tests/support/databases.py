"""Empty databases: SQLite always, and PostgreSQL if $YARNSIM_TEST_POSTGRESQL is the URL of a server to make them on."""

import os
import secrets
from contextlib import contextmanager

import pytest
from sqlalchemy import create_engine, make_url

from yarnsim.store.store import Store

POSTGRESQL = os.environ.get("YARNSIM_TEST_POSTGRESQL")
BACKENDS = ["sqlite", *(["postgresql"] if POSTGRESQL else [])]


@contextmanager
def empty_database(backend, folder):
    if backend == "sqlite":
        yield str(folder / "test.db")
        return
    server, name = make_url(POSTGRESQL).set(drivername="postgresql+psycopg"), f"test_{secrets.token_hex(6)}"
    _administer(server, f"CREATE DATABASE {name}")
    try:
        yield server.set(drivername="postgresql", database=name).render_as_string(hide_password=False)
    finally:
        _administer(server, f"DROP DATABASE {name} WITH (FORCE)")


def _administer(server, statement):
    engine = create_engine(server, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(statement)
    engine.dispose()


@pytest.fixture(params=BACKENDS)
def database(request, tmp_path):
    with empty_database(request.param, tmp_path) as address:
        yield address


@pytest.fixture
def store(database):
    store = Store(database)
    yield store
    store.disconnect()
