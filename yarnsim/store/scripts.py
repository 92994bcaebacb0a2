"""Scripts that were opened in the replay page. Each is kept under its fingerprint, so a link to one never changes."""

import time
from contextlib import suppress

from msgspec import Struct
from sqlalchemy import Engine, delete, insert, select
from sqlalchemy.exc import IntegrityError

from yarnsim.store.database import NotFound
from yarnsim.store.packing import fingerprint, pack, unpack
from yarnsim.store.tables import scripts


class Script(Struct, frozen=True, kw_only=True):
    name: str
    text: str
    queues: str = ""  # the text of its queue file, YAML or XML; empty for Hadoop's defaults
    files: dict[str, str] = {}  # yarn-site.xml, and the queue files that `reload` steps name


class ScriptInfo(Struct, frozen=True):
    key: str
    name: str
    created: float


class Scripts:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def add(self, script: Script) -> str:
        body = pack(script)
        key = fingerprint(body)
        with suppress(IntegrityError), self._engine.begin() as connection:
            connection.execute(insert(scripts).values(key=key, created=time.time(), name=script.name, body=body))
        return key

    def get(self, key: str) -> Script:
        with self._engine.connect() as connection:
            body = connection.execute(select(scripts.c.body).where(scripts.c.key == key)).scalar()
        if body is None:
            raise NotFound(f"there is no script {key}; it may have been deleted")
        script: Script = unpack(body, Script)
        return script

    def newest(self, limit: int) -> list[ScriptInfo]:
        query = select(*scripts.c["key", "name", "created"]).order_by(scripts.c.created.desc()).limit(limit)
        with self._engine.connect() as connection:
            return [ScriptInfo(*row) for row in connection.execute(query)]

    def delete(self, key: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(delete(scripts).where(scripts.c.key == key))
