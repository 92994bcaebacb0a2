"""The queue file that the dashboard edits. The file on disk is the truth, and the database keeps its versions."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct
from sqlalchemy import Connection, Engine, insert, select

from yarnsim.formats.writing import blaming, remove_drafts_of, whole_file
from yarnsim.model.errors import InputError, Location
from yarnsim.store.database import Conflict, NotFound
from yarnsim.store.packing import fingerprint
from yarnsim.store.queries import Queries
from yarnsim.store.tables import queue_versions


class QueueText(Struct, frozen=True):
    name: str
    text: str
    base: str  # names what was on disk, for `save`; empty if there is no file yet


class Version(Struct, frozen=True):
    id: int
    created: float
    note: str


class QueueFile(Queries):
    def __init__(self, engine: Engine, name: str, default: bytes) -> None:
        """`default` stands in for a file that does not exist."""
        super().__init__(engine)
        self.name = name
        self._path = Path(name).resolve()
        self._default = default
        self._is_ours = queue_versions.c.path == str(self._path)

    def content(self) -> bytes:
        on_disk = self._on_disk()
        return self._default if on_disk is None else on_disk

    def read(self) -> QueueText:
        on_disk = self._on_disk()
        return QueueText(self.name, self._text(self._default if on_disk is None else on_disk), _base(on_disk))

    def save(self, text: str, base: str, note: str) -> QueueText:
        """Only if the file is still as it was when `base` was read.

        The file is replaced last: whatever fails, no text is lost, and an error means that the file is as it was.
        """
        with self._lock():
            old = self._on_disk()
            if _base(old) != base:
                raise Conflict(f"{self.name} has changed since you opened it, so your text was not saved over it")
            new = (text.replace("\r\n", "\n").replace("\n", "\r\n") if old and b"\r\n" in old else text).encode()
            remove_drafts_of(self._path)
            with whole_file(self.name) as draft, self._engine.begin() as connection:
                draft.write(new)
                draft.flush()
                if old is not None:
                    self._remember(connection, old, "As found on disk")
                self._remember(connection, new, note)
        return QueueText(self.name, self._text(new), _base(new))

    def versions(self, limit: int) -> list[Version]:
        query = select(*queue_versions.c[Version.__struct_fields__]).where(self._is_ours)
        return [Version(*row) for row in self._rows(query.order_by(queue_versions.c.id.desc()).limit(limit))]

    def version(self, version_id: int) -> str:
        content = self._value(select(queue_versions.c.content).where(self._is_ours, queue_versions.c.id == version_id))
        if content is None:
            raise NotFound(f"{self.name} has no version {version_id}")
        return self._text(content)

    def _remember(self, connection: Connection, content: bytes, note: str) -> None:
        latest = select(queue_versions.c.content).where(self._is_ours).order_by(queue_versions.c.id.desc()).limit(1)
        if connection.execute(latest).scalar() != content:
            version = {"path": str(self._path), "created": time.time(), "note": note, "content": content}
            connection.execute(insert(queue_versions).values(version))

    def _on_disk(self) -> bytes | None:
        with blaming(self.name, "cannot be read"), suppress(FileNotFoundError):
            return self._path.read_bytes()
        return None

    def _text(self, content: bytes) -> str:
        try:
            return content.decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError:
            raise InputError("only a file in UTF-8 can be edited here", Location(self.name)) from None

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """On the folder, since saving replaces the file. The system lets go of it if the process dies."""
        with blaming(self.name):
            folder = os.open(self._path.parent, os.O_RDONLY)
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            yield
            os.fsync(folder)  # so that the rename outlasts a power cut
        finally:
            os.close(folder)


def _base(content: bytes | None) -> str:
    return "" if content is None else fingerprint(content)
