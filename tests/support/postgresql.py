"""A throw-away PostgreSQL server that a trial may stop. It listens only on a socket in its own folder."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

USER = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root


class PostgreSQL:
    def __init__(self, programs, folder):
        self._programs = programs
        self._folder = folder
        self.url = f"postgresql://yarnsim@/postgres?host={folder}"
        self._run("initdb", "--username=yarnsim", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")

    def start(self):
        options = f"-k {self._folder} -c listen_addresses= -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def stop(self, mode="immediate"):
        if (self._folder / "data/postmaster.pid").exists():
            self._run("pg_ctl", "stop", f"--mode={mode}")

    def _run(self, program, *arguments):
        command = [self._programs / program, f"--pgdata={self._folder / 'data'}", *arguments]
        subprocess.run(command, cwd=self._folder, user=USER, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def own_postgresql():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None:
        pytest.skip("PostgreSQL's initdb was not found")
    with TemporaryDirectory(prefix="yarnsim-postgresql-") as folder:
        if USER:
            shutil.chown(folder, USER)
        server = PostgreSQL(Path(initdb).resolve().parent, Path(folder))
        try:
            server.start()
            yield server
        finally:
            server.stop()
