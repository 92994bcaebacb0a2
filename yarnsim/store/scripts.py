"""Scripts that were opened in the replay page. Each is kept under its fingerprint, so a link to one never changes."""

import time
from contextlib import suppress

from msgspec import Struct
from sqlalchemy import delete, insert, select
from sqlalchemy.exc import IntegrityError

from yarnsim.store.packing import fingerprint, pack, unpack
from yarnsim.store.queries import Queries, found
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


class Scripts(Queries):
    def add(self, script: Script) -> str:
        body = pack(script)
        key = fingerprint(body)
        with suppress(IntegrityError), self._engine.begin() as connection:
            connection.execute(insert(scripts).values(key=key, created=time.time(), name=script.name, body=body))
        return key

    def get(self, key: str) -> Script:
        body = self._value(select(scripts.c.body).where(scripts.c.key == key))
        script: Script = unpack(found(body, f"script {key}"), Script)
        return script

    def newest(self, limit: int) -> list[ScriptInfo]:
        query = select(*scripts.c[ScriptInfo.__struct_fields__]).order_by(scripts.c.created.desc()).limit(limit)
        return [ScriptInfo(*row) for row in self._rows(query)]

    def delete(self, key: str) -> None:
        self._change(delete(scripts).where(scripts.c.key == key))
