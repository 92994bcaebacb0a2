import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from subprocess import run
from threading import Timer

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from support.serving import YARNSIM
from yarnsim.model.errors import InputError
from yarnsim.store.database import open_database
from yarnsim.store.tables import REVISION, metadata


def test_the_migrations_make_exactly_the_tables_that_the_code_uses(store):
    with store.engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == REVISION
        assert compare_metadata(context, metadata) == []


def test_two_processes_can_create_the_tables_at_once(database):
    command = [YARNSIM[0], "-Pc", f"from yarnsim.store.database import open_database; open_database({database!r})"]
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: run(command, capture_output=True, text=True), range(2)))
    assert [(result.returncode, result.stderr) for result in results] == [(0, "")] * 2


def test_a_newer_database_is_refused_and_left_alone(store, database):
    with store.engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '99'"))
    with pytest.raises(InputError, match="written by a newer yarnsim"):
        open_database(database)
    with store.engine.connect() as connection:
        assert connection.execute(text("SELECT version_num FROM alembic_version")).scalar() == "99"


def test_the_file_of_another_program_keeps_every_byte(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "theirs.db")) as theirs:
        theirs.executescript("CREATE TABLE alembic_version AS SELECT 'theirs' AS version_num")
    before = path.read_bytes()
    with pytest.raises(InputError, match="or by another program"):
        open_database(str(path))
    assert path.read_bytes() == before


def test_opening_waits_for_a_writer_that_holds_up_the_switch_to_wal(tmp_path):
    open_database(address := str(tmp_path / "test.db")).dispose()
    other = sqlite3.connect(address, check_same_thread=False)
    other.executescript("PRAGMA journal_mode = DELETE; BEGIN IMMEDIATE")
    Timer(0.2, other.close).start()
    with open_database(address).connect() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("{folder}/missing/x.db", "unable to open"),
        ("{folder}/notes.txt", "not a database"),
        ("sqlite://", "cannot be in memory"),
        ("mysql://user:secret@/x", "SQLite or PostgreSQL"),
        ("postgresql://user:secret@/x?host={folder}", "cannot open the database"),
        ("postgresql://user@/x?host={folder}&password=secret", "cannot open the database"),
    ],
)
def test_a_database_that_cannot_be_used_is_explained_without_its_password(address, words, tmp_path):
    (tmp_path / "notes.txt").write_text("my notes\n" * 100)
    with pytest.raises(InputError, match=words) as refusal:
        open_database(address.format(folder=tmp_path))
    assert "secret" not in str(refusal.value)
    assert (tmp_path / "notes.txt").read_text() == "my notes\n" * 100
