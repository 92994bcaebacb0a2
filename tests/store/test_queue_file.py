from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from support.faults import files_limited_to
from yarnsim.model.errors import InputError
from yarnsim.store.database import Conflict
from yarnsim.store.queue_file import QueueFile


@pytest.fixture
def path(tmp_path):
    return tmp_path / "queues.yaml"


@pytest.fixture
def file(store, path):
    return QueueFile(store.engine, str(path), b"default\n")


def test_every_text_that_a_save_replaces_stays_in_the_history(file, path):
    path.write_text("first\n")
    file.save("second\n", file.read().base, "mine")
    path.write_text("by hand\n")
    file.save("third\n", file.read().base, "mine")
    history = [file.version(version.id) for version in file.versions(10)]
    assert history == ["third\n", "by hand\n", "second\n", "first\n"]


@pytest.mark.parametrize("existed", [True, False])
def test_a_file_that_changed_or_appeared_meanwhile_is_not_overwritten(file, path, existed):
    if existed:
        path.write_text("first\n")
    opened = file.read()
    path.write_text("theirs\n")
    with pytest.raises(Conflict):
        file.save("mine\n", opened.base, "")
    assert path.read_text() == "theirs\n"


def test_of_many_saves_at_once_exactly_one_wins(file, path):
    base = file.read().base

    def save(number):
        try:
            return file.save(f"{number}\n", base, "").text
        except Conflict:
            return None

    with ThreadPoolExecutor(8) as pool:
        assert [text for text in pool.map(save, range(8)) if text] == [path.read_text()]


def test_a_save_keeps_line_endings_permissions_and_links(store, path, tmp_path):
    path.write_bytes(b"a: 1\r\n")
    path.chmod(0o640)
    link = tmp_path / "link.yaml"
    link.symlink_to(path)
    file = QueueFile(store.engine, str(link), b"")
    assert file.read().text == "a: 1\n"
    file.save("a: 2\n", file.read().base, "")
    assert (path.read_bytes(), path.stat().st_mode & 0o777, link.is_symlink()) == (b"a: 2\r\n", 0o640, True)


def test_a_save_that_the_database_does_not_commit_leaves_the_file(file, store, path):
    def refuse(_connection):
        raise OperationalError("COMMIT", None, Exception("database or disk is full"))

    path.write_text("first\n")
    event.listen(store.engine, "commit", refuse)
    with pytest.raises(OperationalError):
        file.save("second\n", file.read().base, "")
    assert (path.read_text(), list(path.parent.glob(".*"))) == ("first\n", [])


def test_a_save_that_does_not_fit_is_no_version(file, path):
    with files_limited_to(100), pytest.raises(InputError, match="cannot be written"):
        file.save("#" * 101, "", "")
    assert (path.exists(), file.versions(1)) == (False, [])
