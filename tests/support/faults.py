"""Commands as processes of their own, in a world that goes wrong. None of this needs root, and all holds for root."""

import os
import resource
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from support.serving import PATIENCE, YARNSIM

# Root may write anywhere, unless it gives that up.
BOUND_BY_PERMISSIONS = ["setpriv", "--inh-caps=-all", "--bounding-set=-all"] if os.geteuid() == 0 else []


def start(folder, *arguments, prefix=BOUND_BY_PERMISSIONS, **options):
    """In a session of its own, which is how its children are found. The folder is also its home."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("YARNSIM_")}
    return subprocess.Popen(
        [*prefix, *YARNSIM, *map(str, arguments)],
        cwd=folder,
        env=environment | {"XDG_CACHE_HOME": str(folder / "cache"), "no_proxy": "127.0.0.1"},
        start_new_session=True,
        preexec_fn=_prepare,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options,
    )


def _prepare():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs ignore it
    resource.setrlimit(resource.RLIMIT_CPU, (PATIENCE, PATIENCE))  # in case a test fails before it ends endless work


def finish(process):
    """Its status, and what it wrote to stderr."""
    with process:
        try:
            errors = process.communicate(timeout=PATIENCE)[1]
        finally:
            process.kill()
    return process.returncode, errors


def contents(folder):
    """All that is in it, hidden files too."""
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


@contextmanager
def files_limited_to(size):
    """In this process, writing past this size fails as on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    with patch("sys.dont_write_bytecode", True):  # Python would keep what fitted, and never import that module again
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def read_only(*paths):
    modes = {path: path.stat().st_mode for path in paths}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


@contextmanager
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:  # noqa: PTH123
        yield pipe
